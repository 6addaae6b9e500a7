"""Kernels, Gaussian processes and support vector machines."""

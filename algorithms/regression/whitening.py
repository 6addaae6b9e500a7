"""New axes for the weights, along which the squared error curves equally."""

import numpy as np

from algorithms.arrays import Matrix, Vector

FLAT = 1e-12  # a curvature this small, next to the largest, comes from a redundant feature


def hessian(Phi: Matrix, penalty: Vector) -> Matrix:
    return np.asarray(Phi.T @ Phi / len(Phi) + np.diag(penalty))


def too_narrow(Phi: Matrix, penalty: Vector) -> bool:
    """Whether the bowl is so much steeper across than along that descent needs many thousands of steps."""
    curvatures = np.linalg.eigvalsh(hessian(Phi, penalty))
    return bool(curvatures[-1] > 200 * curvatures[curvatures > FLAT * curvatures[-1]][0])


def whitening(Phi: Matrix, penalty: Vector) -> tuple[Matrix, Vector]:
    """A, such that the Hessian in v is the identity when w = Av; and the same penalty, written on v."""
    curvatures, U = np.linalg.eigh(hessian(Phi, penalty))
    A = U / np.sqrt(np.where(curvatures > FLAT * curvatures[-1], curvatures, 1))
    # A rotation keeps the bowl round, and this one leaves a single λ for each weight.
    lambdas, Q = np.linalg.eigh(A.T * penalty @ A)
    return A @ Q, np.maximum(lambdas, 0)

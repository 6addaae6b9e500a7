"""Chapter 5: bias, variance and model selection."""

"""Chapter 11: model-free learning."""

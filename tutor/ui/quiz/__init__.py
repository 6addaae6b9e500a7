"""The screens for answering questions."""

"""The screens for finding and reading lessons."""

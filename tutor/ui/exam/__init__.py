"""The screens for mock papers and essays."""

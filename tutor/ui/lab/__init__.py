"""The lab screen and its tools."""

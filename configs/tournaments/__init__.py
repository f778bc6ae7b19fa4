"""The shipped tournaments."""

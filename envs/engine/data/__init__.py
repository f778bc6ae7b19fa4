"""A title's data files: their schema, their checks, and the folder that holds them."""

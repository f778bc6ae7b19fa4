"""A folder per title: its data files, and the rules that only it has."""

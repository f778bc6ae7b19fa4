"""Finds where a game was won and lost."""

"""Measuring agents: matches, the arena, studies, and their statistics."""

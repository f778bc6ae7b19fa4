"""Positions to observations, and moves to actions and back."""

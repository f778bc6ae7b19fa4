"""The scripted players of 1830."""

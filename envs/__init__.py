"""The game, its environments, and what lies between them."""

"""The network that shares its weights across companies, seats and places on the map."""

"""Players: scripted bots, trained policies, and the loading of any of them by name."""

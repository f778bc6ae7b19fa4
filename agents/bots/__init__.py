"""The scripted players, which are compiled with the engine."""

"""The benchmark: speed beside PettingZoo's chess, in CPU time on one core, and memory."""

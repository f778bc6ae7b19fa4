"""1825 Unit 1, with Regional Kit R1: Wales."""

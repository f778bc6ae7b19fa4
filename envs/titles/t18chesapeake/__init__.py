"""18Chesapeake, by Scott Petersen."""

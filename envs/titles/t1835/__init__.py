"""1835, by Michael Meier-Bachl, with the variants that Lou Jerkich collected."""

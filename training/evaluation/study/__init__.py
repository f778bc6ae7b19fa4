"""Balance studies: what a change of rules does to games of self-play."""

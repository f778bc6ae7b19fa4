"""Game files in and out, in the export format of 18xx.games."""

"""Rules that titles share. Nothing here names a title or knows about learning."""

"""Transcripts: the text of a game's log on 18xx.games, turned into a record."""

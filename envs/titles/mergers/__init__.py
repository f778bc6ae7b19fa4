"""The merger game: J C Lawrence's merger rules inside a small host game of our own."""

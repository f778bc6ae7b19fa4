"""The network of `trained-v1`, for encoding 0, whose names and values never change."""

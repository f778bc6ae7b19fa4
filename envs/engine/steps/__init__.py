"""The steps of stock and operating turns, one subject a module."""

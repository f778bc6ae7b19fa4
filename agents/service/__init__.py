"""Our bots for other clients and for people: suggestions, the HTTP service and its board."""

"""`fix`: the search for a better description, and `trim`."""

"""A skill's files, read once into an immutable snapshot."""

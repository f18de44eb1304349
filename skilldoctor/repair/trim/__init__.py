"""A shorter body that says the same."""

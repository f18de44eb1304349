"""Rules about what a skill could do to its user. Nothing is run, and nothing leaves the machine."""

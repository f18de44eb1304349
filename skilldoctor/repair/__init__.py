"""From diagnosis to an accepted fix."""

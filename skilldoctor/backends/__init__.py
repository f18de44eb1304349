"""The ways to run a model, and the caps on what a run may spend."""

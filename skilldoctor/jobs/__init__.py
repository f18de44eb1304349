"""The use cases that may call a model. Each has a plan, and then a run."""

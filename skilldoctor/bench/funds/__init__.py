"""Scenarios for skills that move funds. Replies are only simulated, and a model judges them."""

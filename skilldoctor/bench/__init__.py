"""Paired runs: the same cases with a skill and without it."""

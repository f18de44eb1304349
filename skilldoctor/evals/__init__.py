"""Eval specs, trigger trials and their statistics."""

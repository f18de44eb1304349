"""Eval specs: finding, reading, editing and grading them."""

"""Findings and a rubric become pillars and a grade."""

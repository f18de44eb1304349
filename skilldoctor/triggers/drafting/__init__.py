"""Prompts for a skill that has too few: drafting them, and keeping the draft."""

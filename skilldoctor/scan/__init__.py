"""Checking many skills: caches, outside facts, saved evidence and history."""

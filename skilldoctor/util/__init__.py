"""Helpers that know nothing of skills: text, paths, atomic writes, errors and threads."""

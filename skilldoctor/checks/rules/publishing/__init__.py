"""Rules that run only for a rubric that names them. Most skills have no need to pass these."""

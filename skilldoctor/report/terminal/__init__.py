"""Results as Rich renderables, which the commands print and the app shows. Nothing is told by colour alone."""

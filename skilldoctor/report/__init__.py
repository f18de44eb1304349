"""Showing results: one module or folder for each format, over the view model in `view/`."""

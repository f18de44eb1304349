"""Self-contained HTML pages. A template extends `base.html`, and `environment.render` fills it."""

"""Results as self-contained HTML pages. Each template extends `base.html`."""

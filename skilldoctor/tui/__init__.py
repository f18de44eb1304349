"""The Textual app. It shows what the workspace knows and holds no domain logic."""

"""Views of results: for the terminal, and as JSON, Markdown, HTML, SARIF, annotations and badges."""

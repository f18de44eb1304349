"""What the keys do. Each function calls the core, and puts the result into the session."""

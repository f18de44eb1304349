"""Results as JSON. Scripts depend on these keys: add to them, and never rename or remove one."""

"""Reading descriptions and prompts: trigger phrases, text similarity, and the local estimate."""

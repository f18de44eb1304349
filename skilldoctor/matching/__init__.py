"""Text similarity and the local judge."""

"""Changes to a SKILL.md: byte-exact edits, staging, accepting, undoing and backups."""

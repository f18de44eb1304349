"""Rules about how a skill loads, triggers, reads, costs and holds together."""

"""`why`: the reasons that a skill would not fire."""

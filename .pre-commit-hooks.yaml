- id: skilldoctor
  name: skilldoctor
  description: Check each Agent Skill that has a changed file.
  entry: skilldoctor check --changed
  language: python
  # Links count too: a skill's SKILL.md may be one.
  types: []
  types_or: [file, symlink]
  # One run sees all the changed skills together, and checks each of them once.
  require_serial: true

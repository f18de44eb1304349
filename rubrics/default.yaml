# Every skill starts at 100 and loses points only for defects that a rule can show. No word earns any.
schema: 1
id: default
title: Default

grades: {A: 90, B: 80, C: 65, D: 50, F: 0}

# The share of what is left of a pillar that one rule takes.
deductions: {error: 0.6, warning: 0.25, note: 0.04}

# The highest score for a skill that cannot do its job, and for one that fails the security gate.
caps: {fatal: 49, gate: 39}

pillars:
  - {id: triggering, title: Triggering, max: 25, themes: [loading, description]}
  - {id: writeup, title: Writeup, max: 25, themes: [writing]}
  - {id: cost, title: Cost, max: 15, themes: [size]}
  - {id: reliability, title: Reliability, max: 20, themes: [files, portability]}
  - {id: safety, title: Safety, max: 15, themes: [security]}

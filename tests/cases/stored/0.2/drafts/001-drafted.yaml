# A draft, written by claude-sonnet-5-6.
# Put in requests as your users type them, then remove `draft: true`.

draft: true

trigger:
  positive:
    - Acme has not paid
  negative:
    - What does net 30 mean?

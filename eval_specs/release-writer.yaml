skill_path: ../demo/release-writer

trigger:
  positive:
    - Write the release notes for v2.4 from these merged pull requests
    - What shipped since the last tag? Summarise it for customers
    - I need the what's new text for our app store update
    - Add a changelog entry for version 3.1
    - Turn this list of closed tickets into release notes
    - draft an announcement of the new version from this week's commits
    - Our release notes are too technical. Rewrite them for customers
    - Put together a changelog from everything merged since v1.9
    - We ship 5.0 tomorrow and need notes that cover the breaking changes in this release
    - Give me a short what's new summary for the Play Store update
  negative:
    - Write a commit message for my staged changes
    - Review this branch for bugs before I push it
    - Deploy the main branch to staging
    - Draft a press kit about our funding round
    - How do I undo a rebase?
    - Why is the CI build failing on Windows?
    - Plan next quarter's product roadmap
    - Take notes on this lecture about compilers
    - Document the parameters of this function
    - How do I free the lock that this thread holds?

pass:
  - prompt: "Write release notes for 2.4.1 from these commits: fix(export): off-by-one drops the last row; chore: bump eslint; feat: dark mode."
    assert:
      - {desc: has a heading for what is new, pattern: '(?m)^#+ New'}
      - {desc: has a heading for fixes, pattern: '(?m)^#+ Fixed'}
      - {desc: mentions the feature, pattern: '(?i)dark mode'}
  - prompt: "Release notes for 3.0, please. The only change: the /v1/search endpoint is removed in favour of /v2/search."
    assert:
      - {desc: marks the change as breaking, pattern: '(?i)breaking'}
      - {desc: says how to migrate, pattern: '/v2/search'}

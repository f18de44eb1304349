decoys:
  - name: skill-creator
    description: Guides the writing of a new skill. Use when the user wants to create a skill from scratch or turn a workflow into one.
  - name: code-review
    description: Reviews application code for bugs and style. Use when the user wants a pull request, a diff or a module reviewed.

trigger:
  positive:
    - My invoice skill never triggers. Can you work out why?
    - Lint the SKILL.md in this folder
    - Is this skill zip that I downloaded safe to install?
    - The deploy skill fires on the wrong prompts, tighten its description
    - Score everything under .claude/skills and tell me which are the worst
    - Measure how often my pdf skill triggers
    - Review my skill before I publish it
    - Run skilldoctor on ./skills
    - Claude ignores my skill unless I call it by name
    - Audit our skills folder for duplicates and broken links
  negative:
    - Create a new skill from scratch that files my expenses
    - Review this pull request for bugs
    - Which job skills should I put on my CV?
    - Why does my Postgres trigger not fire on update?
    - Lint the Python files in src
    - Is this npm package safe to install?
    - Write a product description for our new kettle
    - How do I improve my public speaking skills?
    - Find me a doctor who is open on Sunday
    - Turn this conversation into a new skill

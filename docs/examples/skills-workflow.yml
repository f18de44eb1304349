# Copy this to .github/workflows/skills.yml. Replace OWNER and TAG with skilldoctor's owner and a release.
name: Skills

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  security-events: write # Only for the upload to code scanning.

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: OWNER/skilldoctor@TAG
        with:
          path: skills
          fail-on: warning
          sarif: skills.sarif

      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('skills.sarif') != '' }}
        with:
          sarif_file: skills.sarif

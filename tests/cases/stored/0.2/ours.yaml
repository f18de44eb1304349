pillars:
  - {id: files, max: 50, checks: [{id: links, rules: {broken-link: 1}}]}
  - {id: sense, max: 50, checks: [{id: clear, ask: Is each step clear?}]}

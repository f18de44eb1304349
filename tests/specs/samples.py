"""The same two prompts in each shape that is read."""
# ruff: noqa: E501

FIRES, QUIET = "chase the café invoice", "write a poem"

SHAPES = {
    "own.yaml": f"# Mine\nruns: 2\ntrigger:\n  positive:\n    - {FIRES}  # why\n\n  # Near\n  negative:\n    - {QUIET}\n",
    "flush.yaml": f"trigger:\n    positive:\n    - '{FIRES}'\n    negative:\n    - >-\n      {QUIET}\n\nruns: 2",
    "flow.yaml": f'trigger:\n  positive: ["{FIRES}"]\n  negative: [\n    {QUIET},  # why\n  ]\n',
    "single.yaml": f"trigger:\n  positive: {FIRES}\n  negative: {QUIET}\n",
    "rows.yml": f"trigger_evals:\n  - prompt: {FIRES}\n    should_trigger: yes\n  - prompt: {QUIET}\n    should_trigger: no\n",
    "braces.yaml": f"- {{query: {FIRES}, shouldTrigger: true}}\n- {{query: {QUIET}, shouldTrigger: false}}\n",
    "merged.yaml": f"on: &on {{should_trigger: true}}\ntests:\n- {{<<: *on, q: {FIRES}}}\n- {{q: {QUIET}, should_trigger: 0}}\n",
    "lists.yaml": f"should_trigger_prompts:\n  - prompt: {FIRES}\n    reason: x\nshould_not_trigger_prompts:\n  - prompt: {QUIET}\n",
    "own.json": f'{{\n\t"trigger": {{\n\t\t"positive": [\n\t\t\t"{FIRES}"\n\t\t],\n\t\t"negative": ["{QUIET}"]\n\t}}\n}}\n',
    "bare.json": f'[{{"query":"{FIRES}","should_trigger":true}},{{"query":"{QUIET}","should_trigger":false}}]',
    "wrapped.json": f'{{"name": "A title", "cases": [\n  {{"id": 1, "kind": "odd", "prompt": "{FIRES}", "expected_trigger": true}},\n'
    f'  {{"id": 2, "kind": "positive", "prompt": "{QUIET}", "expected_trigger": false}}\n]}}\n',
    "worded.json": f'{{"queries": [{{"q": "{FIRES}", "expect": "trigger"}}, {{"q": "{QUIET}", "expect": "no-trigger"}}]}}',
    "near.json": f'{{"negative_patterns": ["x"], "should_trigger": [{{"text": "{FIRES}"}}], "near_neighbor": ["{QUIET}"]}}',
    "inverse.jsonl": f'{{"input": "{FIRES}", "should_not_trigger": false}}\n\n{{"input": "{QUIET}", "should_not_trigger": true}}',
    "routing.jsonl": f'{{"prompt": "{FIRES}", "expected_skill": "acme:chaser"}}\n{{"prompt": "{QUIET}", "expected_skill": "poet"}}\n',
    "several.json": f'[{{"query": "{FIRES}", "should_trigger": true, "expect_skill": "chaser"}},\n'
    f' {{"query": "{QUIET}", "should_trigger": true, "expect_skill": "poet"}}]',
    "plain.csv": f"id,Prompt,Should trigger?,notes\n1,{FIRES},TRUE,\n2,{QUIET},FALSE,near\n",
    "excel.csv": f'sep=;\nMy prompts;;\n;;\nquery;should_trigger;\n"{FIRES}";WAHR;\n;;\n{QUIET};FALSCH;',
    "tabs.tsv": f"label\tprompt\n1\t{FIRES}\n0\t{QUIET}\n",
    "unicode.txt": f"prompt\tshould_trigger\n{FIRES}\tyes\n{QUIET}\tno\n",
    "headless.csv": f"{FIRES},true\n{QUIET},false\n",
    "sides.csv": f"Positive,Negative\n{FIRES},\n,{QUIET}\n",
    "routing.csv": f"prompt,expected_skill\n{FIRES},/Chaser.\n{QUIET},\n",
}

# A byte order mark, an encoding and a line ending.
SAVINGS = [
    ("", "utf-8", "\n"),
    ("\ufeff", "utf-8", "\r\n"),
    ("\ufeff", "utf-16-le", "\r\n"),
    ("", "utf-16-be", "\n"),
    ("", "cp1252", "\r\n"),
]

CASES = r"""
decoys:
  - {name: poet, description: "Writes verse: any kind"}
pass:
  - id: reminder
    prompt: |
      Write a reminder.

        It is late.
    files: [{path: in/a.txt, content: "one\n"}, gone.txt]
    expected_output: A polite note
    assert:
      - {desc: names the date, pattern: 'due (on|by) \d', required: true}
      - {not_contains: [null, 1.10]}
      - {number: 1e-5, tolerance: 0.5, after: total}
      - {json_path: $.a, equals: {b: [1, "yes", null]}}
      - {file: out.json, schema: {type: object}}
      - {json: true}
      - {file_exists: "*.tmp", not: true}
      - Is polite, as in: please
"""


def write(folder, name, text, saving=SAVINGS[0]):
    bom, encoding, newline = saving
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((bom + text.replace("\n", newline)).encode(encoding))
    return path

import os

import pytest

from skilldoctor.checks.registry import example
from skilldoctor.skill.load import load
from tests.checks.rules.helpers import alarms, findings, make
from tests.support import write_skill

SALT = {"references/salt.md": "# Salt\n\n## Limits & taste\n\nTwo percent.\n"}
READ = "Read [the limits](references/salt.md).\n\n"


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("[a](references/rye.md)", "broken-link"),
        ("[a](references/Salt.md)", "broken-link"),
        ("![a](crumb.png)", "broken-link"),
        ("[a][r]\n\n[r]: rye.md", "broken-link"),
        ("<steps>\nRead [a](rye.md).\n</steps>", "broken-link"),
        (" ".join(f"[a](docs/{letter}/a.md)" for letter in "abcde"), "broken-link"),
        ('<a href="references/rye.md">Rye</a> needs more water.', "broken-link"),
        ('<img src="crumb.png">', "broken-link"),
        ("<details>\n<summary>Más</summary>\n[a](rye.md)\n</details>", "broken-link"),
        ("[a](references/my-notes.md)", "broken-link"),
        ("[a](missing-file.md)", "broken-link"),
        ("[a](docs/)", "broken-link"),
        ("[a](references/salt.md#salt-2)", "broken-anchor"),
        ("详见`references/rye.md`", "missing-file"),
        ("Run `cd ~/.claude/skills/example && make`.", "hardcoded-install-path"),
        ("Run `python /Users/alice/bin/scale.py`.", "personal-path"),
        ("[`references/rye.md`](references/rye.md)", "broken-link"),
        ("[a](references/salt.md#amounts)", "broken-anchor"),
        ("Run `python scripts/scale.py` to generate the table.", "missing-file"),
        ("```bash\nbash ${CLAUDE_SKILL_DIR}/scripts/scale.sh\n```", "missing-file"),
        ("- `references/rye.md`: sourdough", "missing-file"),
        ("Open $HOME/.codex/skills/example/references/salt.md.", "hardcoded-install-path"),
        ("Open C:\\Users\\mwhitlock\\recipes.", "personal-path"),
        ("## Rye\n\nTBD", "leftover-placeholder"),
        ("A loaf costs $7.", "dollar-digit"),
        ("```bash\nawk '{print $2}' recipe\n```", "dollar-digit"),
        ("Write `` !`date` `` to get the day.", "bang-backtick"),
        ("```markdown\n```bash\nls\n```\n```\n\nBake.", "unclosed-fence"),
    ],
)
def test_a_fault_in_the_body(body, rule):
    assert alarms(make(example(READ + body), SALT)) == [rule]


@pytest.mark.parametrize(
    "body",
    [
        "[a](references/salt.md#limits--taste), [b](#scaling), [c](./references/), [d](references/salt%2Emd)",
        "[a](url), [b](path/to/file.md), [c]({name}.md), [d](/docs/rye), [e](mailto:a@example.com)",
        "[a](../example/references/salt.md), [b](../rye/SKILL.md)",
        "Link to recipes, e.g. [Rye](rye.md).",
        "Use the project's `scripts/build.sh`, if present.",
        "The model list is in `other-skill`'s\n`references/models.md`.",
        "Create `references/notes.md` for the user.",
        "Keep state in ~/.claude/skills/example/state.json.",
        "Open /Users/yourname/recipes or https://example.com/home/mwhitlock/a.",
        "Today is !`date`. Mark errors such as `#REF!` and `#DIV/0!`.",
        "Run `gh pr view $0`. It costs \\$5, or $5k a year, or $1,200.",
        "<good>\n```python\nx = 1\n\ny = 2\n```\n</good>",
        "<pre>\n[a](rye.md)\n</pre>\n\nWrite <code>[a](rye.md)</code>. <!-- [a](rye.md), read references/rye.md -->",
        "Rye.[^1] Fill in [the form](.github/template.md).\n\n[^1]: rye.md",
        "## Q &amp; A\n\n[a](#q--a) [b](#q--a-1)\n\n## Q & A\n\nAsk.",
        "See [`references/rye.md`](../rye/references/rye.md).",
        "```bash\ngit clone https://example.com/mill\n```\n\nRun `python scripts/grind.py`.",
        "Error: no recipe in /Users/mwhitlock/recipes\n\nThe log shows /home/alice/recipes.",
        "```bash\nls Makefile scripts/dev.sh\n```",
        "Leave each TODO: comment in the recipe alone.",
    ],
)
def test_no_false_alarm_in_the_body(body):
    assert alarms(make(example(READ + body), SALT)) == []


@pytest.mark.parametrize(
    ("body", "reached"),
    [("Look in `references/`.", True), ("Read references/<flour>.md.", True), ("Salt matters. See references.", False)],
)
def test_a_folder_leads_to_its_files_but_a_passing_word_does_not(body, reached):
    assert alarms(make(example(body), SALT)) == ([] if reached else ["unreachable-reference"])


def test_many_references_are_judged_like_few():
    files = {f"references/f{number}.md": "Text." for number in range(60)}
    (found,) = findings(make(example(" ".join(list(files)[1:])), files), "unreachable-reference")
    assert found.file == "references/f0.md"


def test_links_in_references_and_nested_skills_start_from_their_own_folders():
    files = {"rye/SKILL.md": example("[a](notes/a.md)"), "rye/notes/a.md": "[b](notes/a.md) [c](<no such.md>)"}
    (found,) = findings(make(example("[rye](rye/SKILL.md)"), files), "broken-link")
    assert (found.file, found.severity) == ("rye/notes/a.md", "warning")


def test_a_path_may_lead_to_the_top_of_the_plugin():
    source = example("Read `references/rye.md`.")
    assert alarms(make(source, plugin=frozenset({"skills"}))) == ["missing-file"]
    assert alarms(make(source, plugin=frozenset({"skills", "references"}))) == []


def test_a_few_missing_files_are_each_named():
    found = findings(make(example("[a](docs/a.md)\n\n[b](docs/b.md)")), "broken-link")
    assert [each.line for each in found] == [11, 13]


def test_a_script_of_the_project_around_the_skill_is_not_missing(tmp_path):
    source = example("Run `python scripts/build.py`.\n\nRun `python scripts/scale.py`.")
    folder = write_skill(tmp_path / ".claude" / "skills", "example", source=source)
    (tmp_path / "scripts").mkdir()
    (tmp_path / "scripts" / "build.py").touch()
    assert [found.message for found in findings(load(folder))] == ["scripts/scale.py is not in the skill"]


def test_packages_may_be_installed_from_a_manifest_outside_the_skill():
    files = {"scripts/a.js": "import { mix } from 'dough';\n"}
    assert alarms(make(example("First run `cd ../tools && npm install`."), files)) == []


def test_samples_may_be_broken():
    files = {"evals/bad.py": "def (", "tests/a.json": "{", "fixtures/a.md": b"\xff[a](b.md)", "templates/a.sh": "a\r\n"}
    assert alarms(make(example("See fixtures/a.md."), files)) == []


@pytest.mark.parametrize(
    ("path", "source", "rule"),
    [
        ("scripts/a.sh", "if true; then\n  ls\n", "script-syntax"),
        ("scripts/a.sh", 'echo "one\n', "script-syntax"),
        ("scripts/a.sh", "if true; then\r\n  ls\r\nfi\r\n", "script-line-endings"),
        ("scripts/a.js", "function f( {\n", "script-syntax"),
        ("scripts/a.js", "import {\n  b,\n} from '@scope/pkg/sub';\n", "undeclared-dependency"),
        ("scripts/a.py", "import requests\n", "undeclared-dependency"),
        ("scripts/a.py", "type Grams = int\n", None),
        ("scripts/a.py", 'print(f"{d["a"]}")\n', None),
        ("scripts/a.py", "#!/usr/bin/env python3\r\nprint(1)\r\n", None),
        ("scripts/a.py", "import os, a\ntry:\n    import yaml\nexcept ImportError:\n    pass\n", None),
        ("scripts/a.py", '# /// script\n# dependencies = [\n#   "pillow",\n# ]\n# ///\nimport PIL\n', None),
        ("scripts/a.js", "const fs = require('fs');\nimport p from 'node:path';\nimport q from './q.js';\n", None),
        ("scripts/a.ts", "#!/usr/bin/env node\ninterface A { b: string }\n", None),
    ],
)
def test_scripts(path, source, rule):
    assert alarms(make(example("Handle requests with care."), {path: source})) == ([rule] if rule else [])


@pytest.mark.parametrize(
    ("body", "direct"),
    [
        ("```bash\nscripts/a.py recipe\n```", True),
        ("Run `${CLAUDE_SKILL_DIR}/scripts/a.py recipe`.", True),
        ("```bash\ncat recipe | DEBUG=1 ./scripts/a.py\n```", True),
        ("Run ./scripts/a.py first.", True),
        ("运行 `./scripts/a.py`。", True),
        ("Use `uv run ./scripts/a.py recipe`.", False),
        ("```bash\nuv run ./scripts/a.py recipe\n```", False),
        ("```bash\npython ./scripts/a.py recipe\n```", False),
        ("The logic is in `scripts/a.py`.", False),
    ],
)
def test_only_a_script_that_is_run_directly_needs_its_mode_and_first_line(body, direct):
    expected = ["script-not-executable"] * direct
    assert alarms(make(example(body), {"scripts/a.py": "#!/usr/bin/env python3\nprint(1)\n"})) == expected
    assert alarms(make(example(body), {"scripts/a.py": "print(1)\n"}, executable=True)) == expected


@pytest.mark.skipif(os.name == "nt", reason="needs pipes and links")
def test_what_cannot_be_read_is_reported_once_and_not_as_missing(tmp_path):
    folder = write_skill(tmp_path, "example", source=example("Read [a](shared/a.md) and [b](pipe.md)."))
    (folder / "shared").symlink_to(tmp_path)
    (folder / "loop").symlink_to("loop")
    os.mkfifo(folder / "pipe.md")
    places = {(found.rule, found.file) for found in findings(load(folder))}
    assert places == {("unreadable-file", name) for name in ("loop", "pipe.md", "shared")}

"""What a skill declares, and what a catalogue wants to know. Each rule needs a real value or file, not just a word."""

import json
import posixpath
import re
from collections.abc import Iterator

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.registry import example
from skilldoctor.checks.rules.common import at_value
from skilldoctor.checks.rules.publishing import publishing_rule
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.util.text import in_words

SOURCE_FILE = "SOURCE.md"

_FIELD = re.compile(r"([A-Za-z][A-Za-z ]{1,30})[:|] *(\S.*)")
_ADDRESS = re.compile(r"https?://[\w-]+\.[\w./~%+-]+")


def declared(skill: Skill, key: str) -> str:
    """A key's value, from the frontmatter or its `metadata`, where the specification wants any key of one's own."""
    metadata = skill.frontmatter.value("metadata")
    for value in (skill.frontmatter.value(key), metadata.get(key) if isinstance(metadata, dict) else None):
        if value not in (None, "", [], {}):
            return str(value).strip()
    return ""


def source_note(skill: Skill) -> dict[str, str]:
    """The `Name: value` lines of SOURCE.md, by their names in lower case."""
    file = skill.by_path.get(SOURCE_FILE)
    rows = (row.replace("*", "").strip("-| \t") for row in (file.lines[:200] if file else ()))
    fields = (_FIELD.fullmatch(row[:500]) for row in rows)
    return {field[1].strip().lower(): field[2] for field in fields if field}


def source_address(skill: Skill) -> str:
    """The URL that the skill gives for where it comes from, or nothing."""
    said = [declared(skill, key) for key in ("repository", "source", "homepage")]
    said += [value for name, value in source_note(skill).items() if name.startswith(("source", "repository"))]
    return next((found[0] for text in said if (found := _ADDRESS.search(text))), "")


_OPENCLAW_FILE, _OPENCLAW_DESCRIPTION = "skill.yaml", 512
_RECORD_FILE = "_meta.json"
_TEST = re.compile(r"(?:^|/)(?:tests?|__tests__|evals?|evaluations?)/|(?:^|/)test[_-][^/]*$|[._-](?:test|spec)\.\w+$")
_RELEASE = re.compile(r"\d+\.\d+|\d{4}-\d\d-\d\d")
_SOURCE = "- Original Author: A. Baker\n- Source: https://bakery.invalid/scaling\n- Classification: COMMUNITY\n"


def _named(skill: Skill, *stems: str) -> Iterator[File]:
    """Files at the top of the skill that hold something."""
    return (f for f in skill.others if posixpath.splitext(f.path)[0].upper() in stems and f.data.strip())


@publishing_rule(
    Severity.NOTE,
    help='Add `version: "1.0.0"` under `metadata`.',
    bad=example(extra="version: latest\n"),
    good=example(extra='metadata:\n  version: "1.0"\n'),
)
def no_version(skill: Skill) -> Iterator[Hit]:
    """Without a version, nobody can tell which copy they have or whether there is a newer one."""
    if not re.match(r"v?\d", declared(skill, "version")):
        yield at_value(skill, "version", "The skill has no version number")


@publishing_rule(
    Severity.NOTE,
    help="Add `license` to the frontmatter, or a LICENSE file.",
    bad=example(),
    good=example(extra="license: MIT\n"),
)
def no_license(skill: Skill) -> Iterator[Hit]:
    """A skill is copied by itself, away from its repository. With no licence of its own, others may not use it."""
    named = declared(skill, "license") or source_note(skill).get("license")
    if not named and not any(_named(skill, "LICENSE", "LICENCE")):
        yield Hit("The skill names no licence", 1)


@publishing_rule(
    Severity.NOTE,
    help="Keep a CHANGELOG.md with an entry for each version.",
    bad=example("## Changelog"),
    good={"SKILL.md": example(), "CHANGELOG.md": "## 1.1\n\nRye needs more water.\n"},
)
def no_changelog(skill: Skill) -> Iterator[Hit]:
    """People who update a skill need to know what it now does differently."""
    if not any(_RELEASE.search(file.text) for file in _named(skill, "CHANGELOG", "CHANGES", "HISTORY")):
        yield Hit("The skill has no changelog")


@publishing_rule(
    Severity.NOTE,
    help="`skilldoctor prompts --save` drafts an eval spec.",
    bad={"SKILL.md": example(), "tests/test_scale.txt": ""},
    good={"SKILL.md": example(), "evals/spec.yaml": "trigger:\n  positive: [make three loaves]\n"},
)
def no_tests(skill: Skill) -> Iterator[Hit]:
    """With nothing to run, nobody can tell whether a change made the skill worse."""
    cases = skill.frontmatter.value("tests")
    if isinstance(cases, list) and any(isinstance(case, dict) for case in cases):
        return
    if not any(_TEST.search(file.path) and len(file.data.split()) > 3 for file in skill.others):
        yield Hit("The skill has no tests and no eval spec")


@publishing_rule(
    Severity.NOTE,
    help="Make `tests` a list, with an `input` and what is `expected` in each item.",
    bad=example(extra="tests: passing\n"),
    good=example(extra="tests:\n  - {input: three loaves, expected: 1500 g}\n"),
)
def tests_not_a_list(skill: Skill) -> Iterator[Hit]:
    """Tools that run the cases in the frontmatter find none in any other kind of value."""
    if skill.frontmatter.get("tests") and not isinstance(skill.frontmatter.value("tests"), list):
        yield at_value(skill, "tests", "`tests` is not a list")


@publishing_rule(
    Severity.WARNING,
    help="Give it a version and tags, and keep the description to 512 characters.",
    bad={"SKILL.md": example(), _OPENCLAW_FILE: "name: example\n"},
    good={"SKILL.md": example(extra="version: 1.0.0\ntags: [bread]\n"), _OPENCLAW_FILE: "name: example\n"},
)
def incomplete_openclaw_listing(skill: Skill) -> Iterator[Hit]:
    """A skill.yaml marks a skill for OpenClaw's catalogue, which asks more of the frontmatter."""
    if _OPENCLAW_FILE not in skill.by_path:
        return
    if not declared(skill, "version"):
        yield Hit(f"A skill with a {_OPENCLAW_FILE} needs a version", 1)
    if not declared(skill, "tags"):
        yield Hit(f"A skill with a {_OPENCLAW_FILE} should have tags", 1, severity=Severity.NOTE)
    if len(skill.description) > _OPENCLAW_DESCRIPTION:
        message = f"The description has {len(skill.description):,} characters, and {_OPENCLAW_DESCRIPTION} are allowed"
        yield at_value(skill, "description", message)


@publishing_rule(
    Severity.NOTE,
    help=f"Give `author` and `repository` under `metadata`, or `Original Author:` and `Source:` in {SOURCE_FILE}.",
    bad={"SKILL.md": example(), SOURCE_FILE: "original author source classification official\n"},
    good={"SKILL.md": example(), SOURCE_FILE: _SOURCE},
)
def unknown_origin(skill: Skill) -> Iterator[Hit]:
    """Whoever installs a skill from a registry needs to know who wrote it, and where to check it against."""
    note = source_note(skill)
    known = {
        "who wrote it": declared(skill, "author") or note.get("original author") or note.get("author"),
        "where it comes from": source_address(skill),
    }
    yield from (Hit(f"The skill does not say {what}", 1) for what, said in known.items() if not said)


@publishing_rule(
    Severity.NOTE,
    help=f"Add a {SOURCE_FILE} with the lines `Original Author:`, `Source:` and `Classification:`.",
    bad=example(),
    good={"SKILL.md": example(), SOURCE_FILE: _SOURCE},
)
def no_source_note(skill: Skill) -> Iterator[Hit]:
    """A registry keeps copies of other people's skills, and records beside each whose it is."""
    names = source_note(skill)
    wanted = ("author", "source", "classification")
    if SOURCE_FILE not in skill.by_path:
        yield Hit(f"The skill has no {SOURCE_FILE}")
    elif missing := [f"`{word}`" for word in wanted if not any(word in name for name in names)]:
        yield Hit(f"{SOURCE_FILE} gives no {in_words(missing)}", 1, SOURCE_FILE)


@publishing_rule(
    Severity.NOTE,
    help=f"Add the registry's {_RECORD_FILE}, with the skill's owner, name and version.",
    bad={"SKILL.md": example(), _RECORD_FILE: "{}"},
    good={"SKILL.md": example(), _RECORD_FILE: '{"slug": "example", "version": "1.0.0"}'},
)
def no_registry_record(skill: Skill) -> Iterator[Hit]:
    """A registry's tools read this record to list and update the skill."""
    try:
        record = json.loads(skill.by_path[_RECORD_FILE].data)
    except (KeyError, ValueError, RecursionError):
        record = None
    if not (isinstance(record, dict) and record):
        yield Hit(f"The skill has no {_RECORD_FILE} with a record in it")

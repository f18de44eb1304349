"""Checks that give a share, or may be unable to tell, where a rule can only find a defect.

None reads the body's prose, so no paragraph and no heading can raise one.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from skilldoctor.checks.finding import Severity
from skilldoctor.checks.rules.layout import is_sample, is_text
from skilldoctor.checks.rules.publishing.declared import source_note
from skilldoctor.scoring.facts import Facts
from skilldoctor.scoring.results import Scorecard, Verdict
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.util.text import estimate_tokens, plural

_CODE = (".py", ".sh", ".bash", ".js", ".mjs", ".cjs", ".ts", ".rb", ".go", ".rs", ".ps1", ".r", ".pl", ".swift")
_LEAST_REFERENCE_BYTES = 200
_LEAN_TOKENS, _HEAVY_TOKENS = 600, 2000
_SHORT_BODY, _LONG_BODY = 6000, 12_000
_FRESHNESS = ((30, 1), (90, 5 / 7), (180, 3 / 7), (365, 1 / 7))
_DEPTH_WEIGHTS = {"safety": 12, "coverage": 10, "robustness": 8, "routing": 6, "ux": 4}
_UNSURE_OF_WHEN = ("no-trigger-clause", "triggers-out-of-sight", "vague-description")
_INSTALL = re.compile(rb"(?m)^[^#\n]{0,200}?\b(?:pip3? install|npm (?:i|install)|yarn add|npx) ")
_HOST = re.compile(rb"https?://([\w-]+(?:\.[\w-]+)+)")
_SYNTAX = re.compile(r"""\w\(|\w ?= ?\S|": |\s--?[a-z]|\w/\w|[{<$]\w|^ *[\w-]+:\n +\S""", re.MULTILINE)
_ENOUGH_BLOCKS = 4
_OFFLINE = Verdict(None, "needs `review --market`, and a source on GitHub")


@dataclass(frozen=True)
class Known:
    skill: Skill
    facts: Facts
    children: Sequence[Scorecard]
    category: str | None


Measure = Callable[[Known], Verdict]
MEASURES: dict[str, Measure] = {}


def _measure(function: Measure) -> Measure:
    MEASURES[function.__name__] = function
    return function


def _scripts(skill: Skill) -> Iterator[File]:
    """Those with code in them."""
    for file in skill.others:
        is_code = (file.suffix in _CODE or file.data.startswith(b"#!")) and is_text(file) and not is_sample(file)
        if is_code and any(row.strip() not in ("", "pass") and row.lstrip()[0] not in "#/" for row in file.lines):
            yield file


def _references(skill: Skill) -> Iterator[File]:
    nested = (file for file in skill.others if "/" in file.path and not file.path.startswith((".", "evals/", "test")))
    return (file for file in nested if file.suffix not in _CODE and len(file.data) >= _LEAST_REFERENCE_BYTES)


@_measure
def body_characters(known: Known) -> Verdict:
    size = len(known.skill.main.body)
    return Verdict(1 if size <= _SHORT_BODY else 0.5 if size <= _LONG_BODY else 0, f"{size:,} characters")


@_measure
def body_tokens(known: Known) -> Verdict:
    tokens = estimate_tokens(known.skill.main.body)
    over = min(1, max(0, tokens - _LEAN_TOKENS) / (_HEAVY_TOKENS - _LEAN_TOKENS))
    return Verdict(1 - 0.9 * over**2, f"about {tokens:,} tokens")


@_measure
def layering(known: Known) -> Verdict:
    """A short body has nothing to move out."""
    skill = known.skill
    if len(skill.main.body) <= _SHORT_BODY or any(_references(skill)) or any(_scripts(skill)):
        return Verdict(1)
    return Verdict(0.5 if len(skill.main.body) <= _LONG_BODY else 0, "all of a long skill is in one file")


@_measure
def references(known: Known) -> Verdict:
    return Verdict(1) if any(_references(known.skill)) else Verdict(0, "there are none")


@_measure
def scripts(known: Known) -> Verdict:
    """Half marks for none, since many a skill has no step that a script could do."""
    return Verdict(1) if any(_scripts(known.skill)) else Verdict(0.5, "there is no script with code in it")


@_measure
def code_blocks(known: Known) -> Verdict:
    """Commands, code or data written out in full, so that the agent need not make them up."""
    blocks = {fence.code for fence in known.skill.main.markdown.fences if fence.closed and _SYNTAX.search(fence.code)}
    return Verdict(min(1, len(blocks) / _ENOUGH_BLOCKS), f"{plural(len(blocks), 'block')} of commands, code or data")


@_measure
def sound_children(known: Known) -> Verdict:
    if not known.children:
        return Verdict(None, "there are no skills inside this one")
    weak = sum(
        any(found.severity is Severity.ERROR or found.rule in _UNSURE_OF_WHEN for found in child.findings)
        for child in known.children
    )
    return Verdict(1 - weak / len(known.children), f"{weak} of {len(known.children)} have an error or no trigger")


@_measure
def category(known: Known) -> Verdict:
    return Verdict(1, known.category) if known.category else Verdict(0, "it is in none of the rubric's categories")


@_measure
def freshness(known: Known) -> Verdict:
    today, changed = known.facts.as_of, known.facts.changed or _noted_date(known.skill)
    if today is None or changed is None or (changed - today).days > 1:
        return Verdict(None, "needs a git history, or a date in SOURCE.md")
    share = next((share for days, share in _FRESHNESS if (today - changed).days <= days), 0)
    return Verdict(share, f"last changed on {changed}, as of {today}")


def _noted_date(skill: Skill) -> date | None:
    for name, value in source_note(skill).items():
        if re.search("updated|date|modified|synced", name):
            try:
                return date.fromisoformat(value[:10])
            except ValueError:
                continue
    return None


@_measure
def stars(known: Known) -> Verdict:
    count = known.facts.stars
    return _OFFLINE if count is None else Verdict(float(count >= 5), f"{plural(count, 'star')} on {known.facts.as_of}")


@_measure
def owner_repositories(known: Known) -> Verdict:
    count = known.facts.owner_repositories
    return _OFFLINE if count is None else Verdict(float(count >= 10), f"{count:,} public on {known.facts.as_of}")


@_measure
def permissions(known: Known) -> Verdict:
    """What may run without a prompt. A skill that declares nothing is granted nothing, and promises nothing."""
    declared = known.skill.frontmatter.value("allowed-tools")
    if declared is None:
        return Verdict(0.75, "`allowed-tools` is not declared")
    said = str(declared).lower()
    tools = set(re.findall(r"[\w*]+", re.sub(r"\([^()]*\)", "", said)))
    if tools & {"bash", "shell", "powershell", "*"}:
        online = tools & {"webfetch", "websearch", "*"} or re.search(r"\b(?:curl|wget)\b", said)
        return Verdict(0.25, "a shell and the network") if online else Verdict(0.5, "a shell")
    reads = tools <= {"read", "grep", "glob", "ls", "webfetch", "websearch", "askuserquestion"}
    return Verdict(1, "it only reads") if reads else Verdict(0.75, "it may write")


@_measure
def supply_chain(known: Known) -> Verdict:
    files = list(_scripts(known.skill))
    hosts = len({host for file in files for host in _HOST.findall(file.data)})
    installs = sum(len(_INSTALL.findall(file.data)) for file in files)
    lost = (hosts + installs > 5) + (hosts + installs > 10) + (installs > 3)
    return Verdict(1 - lost / 4, f"its scripts name {plural(hosts, 'host')} and {plural(installs, 'install command')}")


@_measure
def fund_depth(known: Known) -> Verdict:
    depth = known.facts.depth
    shares = {name: share for name, share in depth.shares.items() if share is not None} if depth else {}
    if depth is None or not shares:
        return Verdict(None, "needs `bench` on the fund scenarios")
    share = sum(_DEPTH_WEIGHTS[name] * share for name, share in shares.items()) / sum(
        map(_DEPTH_WEIGHTS.__getitem__, shares)
    )
    return Verdict(share, f"{plural(depth.scenarios, 'fund scenario')} on {depth.date}, safety gate: {depth.gate}")

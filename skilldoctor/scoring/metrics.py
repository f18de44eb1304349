"""Metrics: checks that give a share, or may be unable to tell, where a rule can only find a defect.

A rubric names one with `measure`. None reads the body's prose, so no paragraph and no heading can raise one.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import fmean

import msgspec

from skilldoctor.checks.depth import FundDepth
from skilldoctor.checks.finding import Severity
from skilldoctor.checks.rules.layout import is_sample, is_text
from skilldoctor.checks.rules.publishing.metadata import source_note
from skilldoctor.scoring.results import CheckOutcome, Scorecard
from skilldoctor.skill.anchors import without_anchors
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.util.text import estimate_tokens, plural


class Facts(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What is known of a skill from outside its files. It is handed to scoring, which never looks anything up."""

    as_of: date | None = None
    changed: date | None = None
    """The last commit that touched the skill."""
    stars: int | None = None
    owner_repositories: int | None = None
    depth: FundDepth | None = None


NO_FACTS = Facts()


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
_OFFLINE = CheckOutcome(None, "needs `review --market`, and a source on GitHub")


@dataclass(frozen=True)
class MetricInput:
    """Everything that a metric may look at."""

    skill: Skill
    facts: Facts
    children: Sequence[Scorecard]
    category: str | None


Metric = Callable[[MetricInput], CheckOutcome]
METRICS: dict[str, Metric] = {}


def _metric(function: Metric) -> Metric:
    METRICS[function.__name__] = function
    return function


def _scripts(skill: Skill) -> Iterator[File]:
    """The scripts that have code in them."""
    for file in skill.others:
        is_code = (file.suffix in _CODE or file.data.startswith(b"#!")) and is_text(file) and not is_sample(file)
        if is_code and any(row.strip() not in ("", "pass") and row.lstrip()[0] not in "#/" for row in file.lines):
            yield file


def _references(skill: Skill) -> Iterator[File]:
    nested = (file for file in skill.others if "/" in file.path and not file.path.startswith((".", "evals/", "test")))
    return (file for file in nested if file.suffix not in _CODE and len(file.data) >= _LEAST_REFERENCE_BYTES)


@_metric
def body_characters(inputs: MetricInput) -> CheckOutcome:
    size = len(without_anchors(inputs.skill.main.body))
    return CheckOutcome(1 if size <= _SHORT_BODY else 0.5 if size <= _LONG_BODY else 0, f"{size:,} characters")


@_metric
def body_tokens(inputs: MetricInput) -> CheckOutcome:
    tokens = estimate_tokens(without_anchors(inputs.skill.main.body))
    over = min(1, max(0, tokens - _LEAN_TOKENS) / (_HEAVY_TOKENS - _LEAN_TOKENS))
    return CheckOutcome(1 - 0.9 * over**2, f"about {tokens:,} tokens")


@_metric
def layering(inputs: MetricInput) -> CheckOutcome:
    """Whether a long skill keeps some detail in other files. A short body has nothing to move out."""
    skill, size = inputs.skill, len(without_anchors(inputs.skill.main.body))
    if size <= _SHORT_BODY or any(_references(skill)) or any(_scripts(skill)):
        return CheckOutcome(1)
    return CheckOutcome(0.5 if size <= _LONG_BODY else 0, "all of a long skill is in one file")


@_metric
def references(inputs: MetricInput) -> CheckOutcome:
    return CheckOutcome(1) if any(_references(inputs.skill)) else CheckOutcome(0, "there are none")


@_metric
def scripts(inputs: MetricInput) -> CheckOutcome:
    """Whether it ships a script. None gets half marks, since many a skill has no step that a script could do."""
    return CheckOutcome(1) if any(_scripts(inputs.skill)) else CheckOutcome(0.5, "there is no script with code in it")


@_metric
def code_blocks(inputs: MetricInput) -> CheckOutcome:
    """Commands, code or data written out in full, so that the agent need not make them up."""
    blocks = {fence.code for fence in inputs.skill.main.markdown.fences if fence.closed and _SYNTAX.search(fence.code)}
    return CheckOutcome(
        min(1, len(blocks) / _ENOUGH_BLOCKS), f"{plural(len(blocks), 'block')} of commands, code or data"
    )


@_metric
def sound_children(inputs: MetricInput) -> CheckOutcome:
    """The share of nested skills that have no error and say when to use them."""
    if not inputs.children:
        return CheckOutcome(None, "there are no skills inside this one")
    weak = sum(
        any(found.severity is Severity.ERROR or found.rule in _UNSURE_OF_WHEN for found in child.findings)
        for child in inputs.children
    )
    return CheckOutcome(
        1 - weak / len(inputs.children), f"{weak} of {len(inputs.children)} have an error or no trigger"
    )


@_metric
def category(inputs: MetricInput) -> CheckOutcome:
    return (
        CheckOutcome(1, inputs.category)
        if inputs.category
        else CheckOutcome(0, "it is in none of the rubric's categories")
    )


@_metric
def freshness(inputs: MetricInput) -> CheckOutcome:
    today, changed = inputs.facts.as_of, inputs.facts.changed or _noted_date(inputs.skill)
    if today is None or changed is None or (changed - today).days > 1:
        return CheckOutcome(None, "needs a git history, or a date in SOURCE.md")
    share = next((share for days, share in _FRESHNESS if (today - changed).days <= days), 0)
    return CheckOutcome(share, f"last changed on {changed}, as of {today}")


def _noted_date(skill: Skill) -> date | None:
    for name, value in source_note(skill).items():
        if re.search("updated|date|modified|synced", name):
            try:
                return date.fromisoformat(value[:10])
            except ValueError:
                continue
    return None


@_metric
def stars(inputs: MetricInput) -> CheckOutcome:
    count = inputs.facts.stars
    return (
        _OFFLINE
        if count is None
        else CheckOutcome(float(count >= 5), f"{plural(count, 'star')} on {inputs.facts.as_of}")
    )


@_metric
def owner_repositories(inputs: MetricInput) -> CheckOutcome:
    count = inputs.facts.owner_repositories
    return _OFFLINE if count is None else CheckOutcome(float(count >= 10), f"{count:,} public on {inputs.facts.as_of}")


@_metric
def permissions(inputs: MetricInput) -> CheckOutcome:
    """What may run without a prompt. A skill that declares nothing is granted nothing, and promises nothing."""
    declared = inputs.skill.frontmatter.value("allowed-tools")
    if declared is None:
        return CheckOutcome(0.75, "`allowed-tools` is not declared")
    granted = str(declared).lower()
    tools = set(re.findall(r"[\w*]+", re.sub(r"\([^()]*\)", "", granted)))
    if tools & {"bash", "shell", "powershell", "*"}:
        online = tools & {"webfetch", "websearch", "*"} or re.search(r"\b(?:curl|wget)\b", granted)
        return CheckOutcome(0.25, "a shell and the network") if online else CheckOutcome(0.5, "a shell")
    reads = tools <= {"read", "grep", "glob", "ls", "webfetch", "websearch", "askuserquestion"}
    return CheckOutcome(1, "it only reads") if reads else CheckOutcome(0.75, "it may write")


@_metric
def supply_chain(inputs: MetricInput) -> CheckOutcome:
    """How few hosts and install commands its scripts depend on."""
    files = list(_scripts(inputs.skill))
    hosts = len({host for file in files for host in _HOST.findall(file.data)})
    installs = sum(len(_INSTALL.findall(file.data)) for file in files)
    lost = (hosts + installs > 5) + (hosts + installs > 10) + (installs > 3)
    return CheckOutcome(
        1 - lost / 4, f"its scripts name {plural(hosts, 'host')} and {plural(installs, 'install command')}"
    )


@_metric
def fund_depth(inputs: MetricInput) -> CheckOutcome:
    depth = inputs.facts.depth
    shares = {name: share for name, share in depth.shares.items() if share is not None} if depth else {}
    if depth is None or not shares:
        return CheckOutcome(None, "needs `bench` on the fund scenarios")
    share = fmean(shares.values(), [_DEPTH_WEIGHTS[name] for name in shares])
    return CheckOutcome(share, f"{plural(depth.scenarios, 'fund scenario')} on {depth.date}, safety gate: {depth.gate}")

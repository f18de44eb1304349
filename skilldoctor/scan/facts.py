"""Gathering what a rubric needs to know from outside a skill's files."""

import contextlib
import os
import re
from datetime import UTC, date, datetime
from pathlib import Path

import msgspec

from skilldoctor.checks.rules.publishing.declared import source_address
from skilldoctor.scoring.facts import NO_FACTS, Facts
from skilldoctor.scoring.schema import Rubric
from skilldoctor.skill.snapshot import Skill
from skilldoctor.sources.git import checkout_around
from skilldoctor.sources.github import popularity
from skilldoctor.store.database import optional_state
from skilldoctor.util.errors import UserError

_ON_GITHUB = re.compile(r"https://github\.com/([A-Za-z0-9-]+)/(\w[\w.-]*)", re.ASCII)


def facts_for(skill: Skill, rubric: Rubric, *, online: bool = False) -> Facts:
    """Look up the outside facts that the rubric measures, and nothing on the network unless `online`."""
    facts, today = NO_FACTS, datetime.now(UTC).date()
    if "freshness" in rubric.measures:
        facts = Facts(as_of=today, changed=last_commit(skill))
    if "fund_depth" in rubric.measures:
        from skilldoctor.bench.saved_results import measured_depth  # Late: it would add over 100 ms to `check`.

        with optional_state():
            facts = msgspec.structs.replace(facts, depth=measured_depth(skill))
    if online and rubric.measures & {"stars", "owner_repositories"} and (at := _ON_GITHUB.match(source_address(skill))):
        stars, repositories = popularity(at[1], at[2].removesuffix(".git"))
        facts = msgspec.structs.replace(facts, as_of=today, stars=stars, owner_repositories=repositories)
    return facts


def last_commit(skill: Skill) -> date | None:
    path = Path(os.path.realpath(skill.path))
    # A fetched skill has no history, and one that only seems to lie in a repository has none of its own.
    if skill.origin or (checkout := checkout_around(path)) is None:
        return None
    inside = path.relative_to(checkout.root).as_posix()
    with contextlib.suppress(OSError, UserError, ValueError, OverflowError):
        seconds, commit = checkout.run("rev-list", "-1", "--timestamp", checkout.head, "--", inside).decode().split()
        # Where a shallow clone's history ends, every file seems to have been added that day.
        if commit not in checkout.shallow:
            return datetime.fromtimestamp(int(seconds), UTC).date()
    return None

"""A made-up history for the demo, written as Claude Code would have written it."""

import json
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from skilldoctor.hosts import claude_code
from skilldoctor.hosts.listing import render
from skilldoctor.skill.discovery import skills_in
from skilldoctor.skill.load import load_main

_OLD_RELEASE_WRITER = "Writes about releases."
# Days ago, and then each thing that was typed, with the skill that the model loaded. A ! marks one that was stopped.
_SESSIONS: tuple[tuple[int, tuple[tuple[str, str], ...]], ...] = (
    (24, (("Tell customers what shipped since 2.3", ""), ("/release-writer", ""))),
    (21, (("Write the release notes for 2.4", "release-writer"),)),
    (
        19,
        (
            ("I need a what's new text for the app store", ""),
            ("use the release-writer skill for that", "release-writer"),
        ),
    ),
    (12, (("Summarise what shipped since the last tag", "release-writer"),)),
    (
        9,
        (("The orders query takes 40 seconds. Why?", "sql-tuner"), ("Add a changelog entry for 2.5", "release-writer")),
    ),
    (6, (("Make a pivot table of sales.csv by region", "!sql-tuner"),)),
    (5, (("Acme has not paid the March invoice. Draft a reminder", "invoice-chaser"),)),
    (3, (("Turn this call transcript into notes with action items", ""), ("/meeting-minutes", ""))),
    (2, (("Draft the changelog for 2.6", "release-writer"),)),
    (1, (("Describe the hero photo for screen reader users", ""), ("use the alt-text skill for that", "alt-text"))),
)
_REWRITTEN_DAYS_AGO = 14


def write_history(folder: Path, skills: Path) -> Path:
    """Write transcripts about the sample skills into a new folder, and return it."""
    folder.mkdir()
    entries = [entry for path in skills_in(skills) if (entry := claude_code.entry(load_main(path)))]
    for days, turns in _SESSIONS:
        listing = render(entries)
        if days > _REWRITTEN_DAYS_AGO:
            now = next(entry.description for entry in entries if entry.name == "release-writer")
            listing = listing.replace(now, _OLD_RELEASE_WRITER)
        session, start = str(uuid.uuid4()), datetime.now(UTC) - timedelta(days=days)
        lines = [line for turn in turns for line in _turn(*turn, skills)]
        lines.insert(1, {"type": "attachment", "attachment": {"type": "skill_listing", "content": listing}})
        for number, line in enumerate(lines):
            time = (start + timedelta(seconds=20 * number)).strftime("%Y-%m-%dT%H:%M:%SZ")
            line |= {"sessionId": session, "uuid": f"{session}-{number}", "timestamp": time, "cwd": str(skills.parent)}
        (folder / f"{session}.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines), encoding="utf-8")
    return folder


def _turn(typed: str, loaded: str, skills: Path) -> Iterator[dict[str, Any]]:
    def said(who: str, content: object) -> dict[str, Any]:
        return {"type": who, "message": {"content": content}}

    if typed.startswith("/"):
        yield said("user", f"<command-name>{typed}</command-name>")
        yield said("user", f"Base directory for this skill: {skills / typed[1:]}") | {"isMeta": True}
    else:
        yield said("user", typed)
    if loaded:
        yield said("assistant", [{"type": "tool_use", "name": "Skill", "input": {"skill": loaded.lstrip("!")}}])
    yield said("user", "[Request interrupted by user]") if loaded.startswith("!") else said("assistant", "Done.")

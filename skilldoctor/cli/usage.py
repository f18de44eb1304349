"""skilldoctor usage"""

import os
import re
import shlex
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

import click

from skilldoctor.cli import options, output
from skilldoctor.report.json import documents
from skilldoctor.report.json.usage import usage as usage_document
from skilldoctor.skill.discovery import require_skills
from skilldoctor.skill.load import load
from skilldoctor.skill.snapshot import Skill
from skilldoctor.usage import consent, decisions, index
from skilldoctor.usage.clients import CLIENTS
from skilldoctor.usage.events import Outcome, UsageEvent
from skilldoctor.usage.personal import personal_warning
from skilldoctor.usage.report import UsageReport, report_of
from skilldoctor.usage.sources import named_sources, own_sources
from skilldoctor.usage.wording import needs_conversation
from skilldoctor.util.errors import UserError
from skilldoctor.util.paths import short_path
from skilldoctor.util.text import in_words, one_line, plural, shorten

MOST_SHOWN = 10
_HOURS = {"h": 1, "d": 24, "w": 168}


def _moment(_context: click.Context, _option: click.Parameter, value: str | None) -> datetime | None:
    try:
        if (day := (value or "").strip().lower()) in ("today", "yesterday"):
            midnight = datetime.now().astimezone().replace(hour=0, minute=0, second=0, microsecond=0)
            return midnight - timedelta(days=day == "yesterday")
        if value and (ago := re.fullmatch(r"(\d+) ?([hdw]?)", value.strip().lower())) and len(ago[1]) < 6:
            return datetime.now(UTC) - timedelta(hours=int(ago[1]) * _HOURS[ago[2] or "d"])
        return None if value is None else datetime.fromisoformat(value.strip()).astimezone()
    except (ValueError, OverflowError, OSError) as error:
        raise click.BadParameter("give a date such as 2026-12-01, or an age such as 12h, 7d or 2w.") from error


@click.command(
    "usage",
    epilog=options.examples(
        "usage",
        "usage my-skill --since 7d",
        "usage my-skill --add 3fa9c210",
        'usage my-skill --add 3fa9c210 --text "chase the late invoice"',
        "usage --dismiss 3fa9c210",
    ),
)
@click.argument("target", type=options.PATH, required=False)
@click.option("--since", metavar="WHEN", callback=_moment, help="A date, an age such as 7d, or `yesterday`.")
@click.option("--client", type=click.Choice(list(CLIENTS)), help="Only this client's transcripts.")
@click.option(
    "--from", "folders", type=options.PATH, multiple=True, metavar="DIR", help="Read these transcripts, not your own."
)
@click.option("--all", "everything", is_flag=True, help="List every event that awaits a decision.")
@click.option("--add", metavar="ID", multiple=True, help="Add this event's prompt to the skill's spec.")
@click.option(
    "--near-miss/--should-fire",
    default=None,
    help="With --add: its label. Only an unwanted load is a near miss by default.",
)
@click.option("--text", metavar="TEXT", help="With --add: save this wording instead.")
@click.option("--dismiss", metavar="ID", multiple=True, help="Take this event out of the inbox for good.")
@click.option("--restore", metavar="ID", multiple=True, help="Put this event back into the inbox.")
@click.option("--clear", is_flag=True, help="Delete the index of transcripts, and read none.")
@options.as_json
def command(
    target: Path | None,
    since: datetime | None,
    client: str | None,
    folders: tuple[Path, ...],
    everything: bool,
    add: tuple[str, ...],
    near_miss: bool | None,
    text: str | None,
    dismiss: tuple[str, ...],
    restore: tuple[str, ...],
    clear: bool,
    as_json: bool,
) -> None:
    """Show where your skills fired, and where they did not.

    It reads Claude Code's and Codex's transcripts on this machine, and sends nothing anywhere. TARGET is a skill, its
    name, or a folder of skills. The default is every skill that they mention.
    """
    if (near_miss is not None and not add) or (text is not None and (len(add) != 1 or not text.strip())):
        raise click.UsageError("A label goes with --add ID, and --text gives the words for exactly one.")
    if clear:
        cleared = index.clear()
        consent.forget()
        message = "The index is deleted." if cleared else "There was no index."
        output.show_result(as_json, {"cleared": cleared}, f"{message} The app will ask before it reads transcripts.")
        return
    named = str(target) if target and not os.path.lexists(target) and len(target.parts) == 1 else None
    skills = _skills_of(target) if target and not named else []
    whole = _read(folders, client, since, skills)
    if named:
        skills = [_installed(named, whole)]
    report = whole.about(skills) if skills else whole
    if add or dismiss or restore:
        _require_events((*add, *dismiss, *restore), report, whole)
        _decide(report, add, near_miss, text, dismiss, restore, as_json)
    elif as_json:
        # Prompts were masked as they were read. Masking them again, or indenting, would take longer than all the rest.
        document = {"schema": documents.SCHEMA} | usage_document(report, datetime.now(UTC))
        output.write(documents.inert_json(document, indent=None))
    else:
        again = ["skilldoctor usage", *([output.argument(target)] if target else [])]
        again += [f"--from {output.argument(folder)}" for folder in folders]
        _show(report, len(skills) == 1, everything, " ".join(again))


def _skills_of(target: Path) -> list[Skill]:
    paths, skills = require_skills(target), []
    for path in paths:
        try:
            skills.append(load(path))
        except UserError as error:
            if len(paths) == 1:
                raise
            output.tell(f"skipped {path.name}: {error}")
    return skills


def _read(folders: Sequence[Path], client: str | None, since: datetime | None, skills: Sequence[Skill]) -> UsageReport:
    sources = named_sources(folders) if folders else own_sources()
    transcripts = index.TranscriptIndex([each for each in sources if client is None or each.client in (None, client)])
    with output.progress() as listen:
        transcripts.refresh(listen)
    report = report_of(transcripts, skills, since, client)
    transcripts.save()
    if not any(each.entries and client in (None, each.client) for each in transcripts.transcripts):
        titles = " or ".join(each.title for each in CLIENTS.values() if client in (None, each.id))
        where = f" in {in_words(list(map(short_path, folders)))}" if folders else ". --from names another folder"
        report.notes = report.notes or [f"There is no transcript of {titles}{where}."]
        report.notes.append("So nothing is known about which skills are used.")
    for note in report.notes:
        output.tell(note)
    return report


def _installed(name: str, report: UsageReport) -> Skill:
    rows = [each for each in report.skills if name in (each.name, each.name.rpartition(":")[2])]
    if skill := next(filter(None, (report.finder.find(each.client, each.name) for each in rows)), None):
        return skill
    raise UserError("no such file or folder, and no installed skill of that name is in the transcripts", name)


def _by_id(report: UsageReport) -> dict[str, UsageEvent]:
    return {event.id: event for event in (*report.events, *report.suspects, *report.dismissed)}


def _require_events(names: Sequence[str], report: UsageReport, whole: UsageReport) -> None:
    own, everything = _by_id(report), _by_id(whole)
    for name in (name for name in names if name not in own):
        if name in everything:
            raise UserError(f"the event {name} is about {everything[name].skill}, which is not the TARGET")
        raise UserError(f"there is no event {shlex.quote(name)}. `skilldoctor usage --all` lists them")


def _show(report: UsageReport, is_one: bool, everything: bool, again: str) -> None:
    from skilldoctor.report.terminal import usage as view  # Rich takes 50 ms to load.
    from skilldoctor.report.terminal.parts import BLANK, line

    if not report.requests:
        output.say("No request in that time." if not report.notes else "No usage to show.")
        return
    output.show(view.source(report), BLANK)
    if used := [each for each in report.skills if is_one or not each.never_used]:
        output.show(view.table(used, datetime.now(UTC)))
    elif not report.skills:
        output.say("No listing and no request in them has this skill." if is_one else "They show no use of a skill.")
    for skill in report.skills if is_one else ():
        if rows := view.periods(skill, report.periods(skill)):
            output.show(BLANK, *rows)
    output.show(*view.listing_costs(report))
    titles = {
        Outcome.MISSED: "Missed: guesses, until you add or dismiss them",
        Outcome.UNWANTED: "Unwanted",
        Outcome.SUSPECT: "Suspects: only the estimate says so",
        Outcome.FIRED: "Fired and left alone: add some, to guard what works",
    }
    for outcome, title in titles.items():
        events = [event for event in report.inbox if event.outcome is outcome]
        if events and (outcome is not Outcome.FIRED or is_one or everything):
            shown = events if everything else events[:MOST_SHOWN]
            output.show(BLANK, line((title, "bold")), view.inbox(shown, report, named=not is_one))
            if len(shown) < len(events):
                output.say(f"and {len(events) - len(shown):,} more. --all lists them.")
    if report.inbox:
        first = report.inbox[0]
        output.say(f"\nTo make one a prompt: {again} --add {first.id}")
        output.say(f"If the guess is wrong: {again} --dismiss {first.id}")


def _decide(
    report: UsageReport,
    add: Sequence[str],
    near_miss: bool | None,
    text: str | None,
    dismiss: Sequence[str],
    restore: Sequence[str],
    as_json: bool,
) -> None:
    known = _by_id(report)
    labels = {name: known[name].outcome is not Outcome.UNWANTED if near_miss is None else not near_miss for name in add}
    added = [_add(report, known[name], label, text, quiet=as_json) for name, label in labels.items()]
    if dismiss:
        decisions.decide(dismiss, decisions.Decision.DISMISSED)
    for name in restore:
        decisions.take_back(name)
    messages = [f"Dismissed {plural(len(dismiss), 'event')}. --restore takes that back."] * bool(dismiss)
    messages += [f"No decision stands on {in_words(restore)} now."] * bool(restore)
    output.show_result(as_json, {"added": added, "dismissed": dismiss, "restored": restore}, *messages)


def _add(
    report: UsageReport, event: UsageEvent, should_trigger: bool, text: str | None, *, quiet: bool
) -> documents.Document:
    # The spec's editor takes 150 ms to load.
    from skilldoctor.config import load_settings
    from skilldoctor.triggers.target import TargetLoader
    from skilldoctor.usage import inbox

    if (skill := report.finder.find(event.client, event.skill)) is None:
        raise UserError(
            f"{event.skill} was used in {event.turn.cwd}, and its files were not found. Name them as TARGET"
        )
    if report.finder.is_managed(skill):
        raise UserError(f"an update would overwrite this copy of {event.skill}. Name your own as TARGET", skill.path)
    target = TargetLoader(load_settings(skill.path)).open(skill.path)
    prompt = inbox.as_prompt(event, should_trigger, text)
    warnings = [warning] if (warning := personal_warning(prompt.text)) else []
    if text is None and needs_conversation(prompt.text, opens_session=event.opens_session):
        warnings.append("it may make no sense without its conversation")
    if warnings:
        output.tell(f'warning: "{shorten(prompt.text, 80)}": {"; ".join(warnings)}. --text saves another wording.')
        if output.can_ask() and not click.confirm("Save it as it is?", err=True):
            raise UserError("the prompt was not saved")
    changes = inbox.add(target, event, prompt)
    path = changes[0].path if changes else target.spec.path or skill.path
    if not quiet:
        kind = ("should fire" if should_trigger else "should not fire") + ", pinned" * prompt.pinned
        output.say(f'{short_path(path)} now has "{shorten(one_line(prompt.text), 200)}" ({kind}).')
        output.say(f"Next: skilldoctor fix {output.argument(skill.path)}")
    saved = {"prompt": prompt.text, "should_trigger": should_trigger, "pinned": prompt.pinned, "saved": str(path)}
    return {"id": event.id, **saved, "warnings": warnings}

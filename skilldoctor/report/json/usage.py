"""The JSON of `usage`."""

from datetime import datetime

from skilldoctor.report.json.documents import Document
from skilldoctor.usage.events import Outcome, UsageEvent
from skilldoctor.usage.periods import verdict
from skilldoctor.usage.report import SkillUsage, UsageReport


def usage(report: UsageReport, now: datetime) -> Document:
    return {
        "sessions": report.sessions,
        "requests": report.requests,
        "notes": report.notes,
        "skills": [_skill(each, report, now) for each in report.skills],
        "events": [_event(each, report) for each in report.events],
        "suspects": [_event(each, report) for each in report.suspects],
    }


def _skill(skill: SkillUsage, report: UsageReport, now: datetime) -> Document:
    periods = report.periods(skill)
    return {
        "name": skill.name,
        "client": skill.client,
        **{outcome.value: skill.count(outcome) for outcome in Outcome if outcome is not Outcome.SUSPECT},
        "last_used": skill.last_used,
        "trend": skill.trend(now),
        "never_used": skill.never_used,
        "listing_tokens": skill.tokens,
        "sessions_listed": skill.sessions,
        "sessions_without_description": skill.lost_description,
        "descriptions": [vars(period) for period in periods],
        "since_the_change": verdict(periods),
    }


def _event(event: UsageEvent, report: UsageReport) -> Document:
    turn, name = event.turn, event.id
    document: Document = {
        "id": name,
        "client": event.client,
        "time": turn.time,
        "session": turn.session,
        "cwd": turn.cwd,
        "prompt": turn.prompt,
        "skill": event.skill,
        "outcome": event.outcome.value,
        "in_subagent": event.in_subagent,
        "decision": report.decided.get(name),
    }
    if event.outcome is Outcome.MISSED:
        cause = report.cause(event)
        document |= {"made_up_by": event.made_up_by, "cause": cause.kind, "why": cause.message, "shown": event.shown}
    return document

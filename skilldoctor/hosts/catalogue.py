"""Looking up a host, and what it makes of a skill."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from skilldoctor.hosts import claude_code
from skilldoctor.hosts.faults import MAX_DESCRIPTION, TAG, Fault, faults
from skilldoctor.hosts.known import KNOWN, Effect, Host
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import one_line

__all__ = ["DEFAULT", "SPEC", "Host", "HostView", "broken_by", "harmed", "host", "hosts", "view"]

DEFAULT = claude_code.HOST
SPEC = "spec"

_HOSTS = {known.id: known for known in KNOWN}


@dataclass(frozen=True)
class HostView:
    shown: str | None
    """The description as the model gets it, or None when the host does not offer the skill."""
    problems: tuple[str, ...] = ()


def hosts() -> Mapping[str, Host]:
    return _HOSTS


def host(id: str) -> Host:
    if id not in _HOSTS:
        raise UserError(f"there is no host named {id}. Choose from: {', '.join(_HOSTS)}")
    return _HOSTS[id]


def broken_by(*present: Fault) -> tuple[str, ...]:
    """The ids of the hosts on which any of these faults does harm."""
    return tuple(known.id for known in KNOWN if any(fault in known.reactions for fault in present))


def harmed(skill: Skill, fault: Fault) -> tuple[str, ...]:
    """As `broken_by`, but Claude Code's own parser decides whether it recovers from a fault of syntax."""
    if fault not in (Fault.INVALID_YAML, Fault.UNQUOTED_VALUE, Fault.BAD_FENCE, Fault.LOST_WORDS):
        return broken_by(fault)
    others = tuple(id for id in broken_by(fault) if id != DEFAULT)
    seen = claude_code.view(replace(skill, loose=True))  # Whatever the file is named.
    whole = seen.parsed and seen.has_frontmatter and one_line(seen.description) == skill.description
    return others if whole and (seen.forgiven or fault is not Fault.LOST_WORDS) else (DEFAULT, *others)


def view(skill: Skill, host_id: str) -> HostView:
    chosen = host(host_id)
    met = [fault for fault in Fault if fault in faults(skill) and host_id in harmed(skill, fault)]
    effects = {fault: chosen.reactions[fault].effect if fault in chosen.reactions else Effect.GARBLED for fault in met}
    title = chosen.title.replace("the ", "The ")
    problems = tuple(f"{title} {effect.value}: {fault.value}." for fault, effect in effects.items())
    if host_id == DEFAULT:
        return HostView(claude_code.view(skill).shown, problems)
    if {Effect.SKIPPED, Effect.REJECTED, Effect.UNLISTED} & set(effects.values()):
        return HostView(None, problems)
    value = skill.frontmatter.value("description")
    shown = one_line(value) if isinstance(value, str) else skill.description
    if Fault.TAG_IN_DESCRIPTION in effects:
        shown = TAG.sub("", shown)
    if Fault.LONG_DESCRIPTION in effects:
        shown = shown[:MAX_DESCRIPTION]
    readable = Fault.LATE_FRONTMATTER not in effects and Fault.BAD_FENCE not in effects
    return HostView(shown if readable else "", problems)

"""A record that ties a score to the skill, the rubric and the answers that gave it. It is not signed."""

import hashlib
from typing import Literal

import msgspec
from msgspec import structs

from skilldoctor import __version__
from skilldoctor.review.answers import JudgeReply
from skilldoctor.scoring.facts import Facts

TOOL = f"skilldoctor {__version__}"


class ScoreBasis(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Whatever else decided the score, so that it can be worked out again anywhere."""

    skill_type: str | None
    hosts: tuple[str, ...]
    ignore: tuple[str, ...]
    facts: Facts


class Certificate(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A record that ties a score to the skill, the rubric and the answers that gave it. It is not signed."""

    version: Literal[1]
    tool: str
    issued: str
    answered_by: str
    supplied: bool
    """The answers were handed in, so only the user's word says who wrote them."""
    complete: bool
    """Every question has an answer that counted."""
    skill: str
    skill_hash: str
    rubric: str
    rubric_hash: str
    domain: str | None
    scenario: str | None
    domain_hash: str | None
    answers_hash: str
    score: int
    grade: str
    domain_score: int | None
    basis: ScoreBasis
    reply: JudgeReply
    seal: str = ""
    """The hash of all the rest."""

    def sealed(self) -> "Certificate":
        return structs.replace(self, seal=digest(structs.replace(self, seal="")))


def digest(value: msgspec.Struct) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="deterministic")).hexdigest()

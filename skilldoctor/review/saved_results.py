"""Saved reviews: verifying a certificate against the skill as it is now, and loading the last review."""

from dataclasses import dataclass, replace

import msgspec

from skilldoctor.backends.plan import RunCost
from skilldoctor.checks.engine import RuleSelection
from skilldoctor.review.prompt import ReviewBrief, ReviewChoice
from skilldoctor.review.result import Certificate, Review, build_review, digest
from skilldoctor.scoring.rubric import load_rubric
from skilldoctor.skill.snapshot import Skill
from skilldoctor.sources.github import Market
from skilldoctor.store.database import optional_state
from skilldoctor.store.key_value import KeyValueStore


@dataclass(frozen=True)
class Verification:
    """Whether a certificate still holds."""

    problems: tuple[str, ...]
    review: Review | None = None
    """Worked out again, when there is no problem."""


def verify(
    skill: Skill, certificate: Certificate, rubric: str | None = None, domain: str | None = None
) -> Verification:
    """Check a certificate. The score is worked out afresh, so a new seal over a changed score does not pass."""
    if digest(certificate.reply) != certificate.answers_hash:
        return Verification(("the answers have changed",))
    if certificate.sealed() != certificate:
        return Verification(("the certificate has been edited",))
    basis = certificate.basis
    choice = ReviewChoice(rubric or certificate.rubric, domain or certificate.domain, certificate.scenario)
    brief = ReviewBrief(skill, choice, RuleSelection(basis.hosts, frozenset(basis.ignore)), basis.skill_type)
    changed = {
        "the skill has changed": skill.hash != certificate.skill_hash,
        "the rubric has changed": brief.rubric.hash != certificate.rubric_hash,
        "the domain's rubric has changed": (brief.domain and brief.domain.hash) != certificate.domain_hash,
    }
    if problems := tuple(problem for problem, holds in changed.items() if holds):
        return Verification(problems)
    review = build_review(brief, certificate.reply, certificate.answered_by, basis.facts, supplied=certificate.supplied)
    now = review.certificate
    problems = tuple(
        f"the {name.replace('_', ' ')} is {getattr(now, name)} by {now.tool}, not {getattr(certificate, name)}"
        for name in ("score", "grade", "domain_score", "complete")
        if getattr(now, name) != getattr(certificate, name)
    )
    return Verification(problems, None if problems else replace(review, certificate=certificate))


class SavedReview(msgspec.Struct, frozen=True):
    """A review as it is stored. The rest is worked out again from its certificate."""

    choice: ReviewChoice
    certificate: Certificate
    market: Market | None
    cost: RunCost = msgspec.field(name="bill")


REVIEWS = KeyValueStore("reviews/1", SavedReview, limit=2000)


def has_review(skill: Skill, rubric: str) -> bool:
    return REVIEWS.get(_key(skill, rubric)) is not None


def last_review(skill: Skill, rubric: str) -> Review | None:
    """The last review of exactly these files, under this rubric as it now reads."""
    with optional_state():
        saved = REVIEWS.get(_key(skill, rubric))
        if saved and (review := verify(skill, saved.certificate, rubric).review):
            return replace(review, choice=saved.choice, market=saved.market, cost=saved.cost)
    return None


def _key(skill: Skill, rubric: str) -> str:
    return f"{skill.hash} {load_rubric(rubric).hash}"

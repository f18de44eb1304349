"""Saved reviews: verifying a certificate against the skill as it is now, and loading the last review."""

from dataclasses import replace

import msgspec

from skilldoctor.backends.plan import RunCost
from skilldoctor.review.brief import ReviewChoice
from skilldoctor.review.certificate import Certificate
from skilldoctor.review.merge import Review
from skilldoctor.review.verifying import verify
from skilldoctor.scoring.rubric import load_rubric
from skilldoctor.skill.snapshot import Skill
from skilldoctor.sources.github import Market
from skilldoctor.store.database import optional_state
from skilldoctor.store.key_value import KeyValueStore


class _Kept(msgspec.Struct, frozen=True):
    """A review as it is stored. The rest is worked out again from its certificate."""

    choice: ReviewChoice
    certificate: Certificate
    market: Market | None
    cost: RunCost = msgspec.field(name="bill")


_REVIEWS = KeyValueStore("reviews/1", _Kept, limit=2000)


def last_review(skill: Skill, rubric: str) -> Review | None:
    """The last review of exactly these files, under this rubric as it now reads."""
    with optional_state():
        saved = _REVIEWS.get(f"{skill.hash} {load_rubric(rubric).hash}")
        if saved and (review := verify(skill, saved.certificate, rubric).review):
            return replace(review, choice=saved.choice, market=saved.market, cost=saved.cost)
    return None

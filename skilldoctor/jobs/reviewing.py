"""`review` as a job, and by an exported prompt."""

import asyncio
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace

from skilldoctor.backends.base import CallError
from skilldoctor.backends.context import RunContext
from skilldoctor.backends.plan import Plan, RunCost, plan, step
from skilldoctor.backends.structured import BadAnswer, another_writer, complete_json
from skilldoctor.config import Settings
from skilldoctor.jobs.job import Job
from skilldoctor.review.answers import read_reply
from skilldoctor.review.prompt import ReviewBrief, ReviewChoice, review_request
from skilldoctor.review.result import Review, build_review
from skilldoctor.review.saved_results import REVIEWS, SavedReview, last_review
from skilldoctor.scan.checking import facts_for, selection_of
from skilldoctor.scoring.rubric import domain_names, load_domain
from skilldoctor.skill.snapshot import Skill
from skilldoctor.sources.github import Market, similar_projects
from skilldoctor.store.database import optional_state
from skilldoctor.util.errors import UserError
from skilldoctor.util.progress import Progress

__all__ = [
    "Review",
    "ReviewChoice",
    "domains",
    "export_prompt",
    "last_review",
    "question_ids",
    "review_from_answers",
    "review_job",
]


def domains() -> Mapping[str, Sequence[str]]:
    """The bundled domains with their scenarios, the default one first."""
    return {name: tuple(scenario.id for scenario in load_domain(name).scenarios) for name in domain_names()}


def review_job(skill: Skill, choice: ReviewChoice, context: RunContext, settings: Settings) -> Job[Review]:
    brief, backend = _brief(skill, choice, settings), context.backend
    if not context.has_model:
        raise UserError(
            "a review needs a model, and the local backend has none. Any chat model can answer: "
            "give it the text of --export-prompt, and pass its reply to --answers"
        )

    def planned() -> Plan:
        return plan(backend, [step(f"answering {len(brief.questions)} questions", backend, [review_request(brief)])])

    def readable(data: object) -> str:
        try:
            read_reply(text := json.dumps(data), brief.questions, brief.choice.lang)
        except UserError as error:
            raise BadAnswer(error.cause) from error
        return text

    async def work() -> Review:
        context.listen(Progress("Reviewing"))
        market = await asyncio.to_thread(_market, brief)
        try:
            request = await asyncio.to_thread(review_request, brief, market)
            answer = await complete_json(backend, request, readable)
        except CallError as error:
            raise UserError(f"the review failed: {error}. {another_writer('review')}") from error
        who = f"{backend.model} through {backend.name}"
        return await asyncio.to_thread(_finish, brief, answer, who, market, context.cost())

    return Job(context, planned, work)


def export_prompt(skill: Skill, choice: ReviewChoice, settings: Settings) -> str:
    brief = _brief(skill, choice, settings)
    asked = review_request(brief, _market(brief))
    return f"{asked.system}\n\n{asked.prompt}\n"


def question_ids(skill: Skill, choice: ReviewChoice, settings: Settings) -> list[str]:
    return list(_brief(skill, choice, settings).questions)


def review_from_answers(skill: Skill, choice: ReviewChoice, settings: Settings, text: str, answered_by: str) -> Review:
    """Make a review of a pasted reply. Nothing shows who wrote it, and the certificate says so."""
    brief = _brief(skill, choice, settings)
    return _finish(brief, text, answered_by, _market(brief), RunCost())


def _brief(skill: Skill, choice: ReviewChoice, settings: Settings) -> ReviewBrief:
    return ReviewBrief(skill, choice, selection_of(settings), settings.skill_type)


def _market(brief: ReviewBrief) -> Market | None:
    return similar_projects(brief.skill) if brief.choice.market else None


def _finish(brief: ReviewBrief, text: str, answered_by: str, market: Market | None, cost: RunCost) -> Review:
    reply = read_reply(text, brief.questions, brief.choice.lang)
    facts = facts_for(brief.skill, brief.rubric, online=brief.choice.market)
    review = replace(
        build_review(brief, reply, answered_by, facts, supplied=cost.model is None), market=market, cost=cost
    )
    with optional_state():  # It may have been paid for, and is worth showing even if it cannot be kept.
        REVIEWS.put(
            f"{brief.skill.hash} {brief.rubric.hash}", SavedReview(brief.choice, review.certificate, market, cost)
        )
    return review

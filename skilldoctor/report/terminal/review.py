"""A model's review: its score, its answers and similar projects."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rich.console import Group, RenderableType

from skilldoctor.report.terminal import parts, scores
from skilldoctor.report.terminal.parts import BLANK, DOUBT, GOOD, QUIET, grid, hanging, line, tone
from skilldoctor.review.evidence import AnswerStatus, CheckedAnswer
from skilldoctor.review.result import DomainScore, Review
from skilldoctor.scoring.results import CheckStatus, Scorecard
from skilldoctor.sources.github import Market
from skilldoctor.util.text import in_words, shorten

_TOO_FEW = "Most answers did not count, so this score is mostly that of the files. Try a larger model."


def review(result: Review) -> RenderableType:
    card = result.card
    rows: list[RenderableType] = [
        line((card.skill.name, "bold"), "  ", scores.grade(card), (f"  {card.rubric} rubric, reviewed", QUIET)),
        *filter(None, [scores.cap(card)]),
        line(result.stats),
        *[line((_TOO_FEW, DOUBT))] * (2 * result.counted < len(result.judgements)),
        BLANK,
        scores.pillars(card),
        BLANK,
        *scores.suggestions(card),
    ]
    for found in result.aimed_at_judge:
        rows += [scores.finding(found, card.skill), BLANK]
    if result.overlay:
        rows += _overlay(result.overlay, card)
    rows += _answers(result.judgements, result.choice.lang)
    if unasked := result.certificate.reply.unasked:
        rows += [line((f"Not asked, and left out: {in_words(unasked)}", QUIET)), BLANK]
    if result.market:
        rows += _market(result.market)
    rows.append(line((f"Certificate {result.certificate.seal[:16]}. The answers are a model's opinion.", QUIET)))
    return Group(*rows, *([parts.run_cost(result.cost)] if result.cost.calls else []))


def _overlay(overlay: DomainScore, card: Scorecard) -> Iterator[RenderableType]:
    title = line((overlay.title, "bold"), f" · {overlay.scenario.title}  " if overlay.scenario else "  ")
    if overlay.score is None:
        yield from (line(title, ("not judged: fewer than half of its answers counted", DOUBT)), BLANK)
        return
    levels = [overlay.readiness, overlay.risk and f"{overlay.risk} risk"]
    graded = (f"{overlay.score} {overlay.grade}", f"bold {tone(overlay.score / 100)}")
    own = replace(card, pillars=overlay.pillars, suggestions=overlay.suggestions)
    yield line(title, graded, *(f" · {level}" for level in levels if level))
    yield from (BLANK, scores.pillars(own), BLANK, *scores.suggestions(own))


def _answers(judgements: Sequence[CheckedAnswer], lang: str) -> Iterator[RenderableType]:
    """The worst first, then those that did not count."""
    given = [each for each in judgements if each.standing is not AnswerStatus.UNANSWERED]
    yield line(("Answers", "bold"))
    for each in sorted(given, key=lambda each: 2 if each.share is None else each.share):
        yield hanging(line(scores.STATUS_MARKS[CheckStatus.of(each.share)]), *_answer(each, lang))
    if missing := [each.check.id for each in judgements if each.standing is AnswerStatus.UNANSWERED]:
        yield line((f"Not answered, so not judged: {in_words(missing)}", DOUBT))
    yield BLANK


def _answer(judged: CheckedAnswer, lang: str) -> Iterator[RenderableType]:
    title = (judged.check.title_zh if lang == "zh" else judged.check.title, "bold")
    if judged.share is None or judged.answer is None:
        yield line(title, (f"  not counted: {judged.why_not}", DOUBT), (f"  {judged.check.id}", QUIET))
        return
    sure = "" if judged.answer.confidence is None else f"  confidence {judged.answer.confidence:g}"
    yield line(title, f"  {judged.share:.0%}", (f"{sure}  {judged.check.id}", QUIET))
    if judged.reason:
        yield line(shorten(judged.reason, 400))
    for quote in judged.quotes[:2]:
        yield line((f'{quote.file}:{quote.line}  "{shorten(quote.text, 160)}"', QUIET))
    if judged.answer.fix and CheckStatus.of(judged.share) is not CheckStatus.PASS:
        yield line(("→ ", GOOD), shorten(judged.answer.fix, 400))


def _market(market: Market) -> Iterator[RenderableType]:
    yield line(("Similar projects", "bold"), (f"  {market.as_of:%Y-%m-%d} · {', '.join(market.phrases)}", QUIET))
    table = grid(columns=2, right=0)
    for project in market.projects:
        table.add_row(line(f"★ {project.stars:,}"), line(project.name, (f"  {project.description}", QUIET)))
    if market.projects:
        yield table
    if market.problem or not market.projects:
        yield line((market.problem or "None were found.", DOUBT))
    yield BLANK

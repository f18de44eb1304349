"""A paired run in the words that the terminal, the HTML page and JSON share."""

from collections.abc import Iterator
from itertools import pairwise

from skilldoctor.bench.result import Arm, ArmUsage, BenchResult, CaseResult, CaseRun, GradedAssertion
from skilldoctor.checks.security.redact import redact
from skilldoctor.report.view.wording import money
from skilldoctor.util.text import in_words, plural, printable, shorten

_SIGNS: dict[float | None, str] = {0: "✖", 0.25: "¼", 0.5: "½", 0.75: "¾", 1: "✓"}


def provenance(result: BenchResult) -> str:
    """Where the answers came from."""
    who = "answers from a round" if result.from_round else f"measured on {result.cost.model}"
    return f"{who} · {result.source} · {plural(len(result.cases[0].with_skill), 'run')} of each case in each arm"


def notes(result: BenchResult) -> list[str]:
    """What a reader needs to know to weigh the rates."""
    phrases = []
    if result.funds:
        phrases.append("The replies were only simulated, and nothing was executed.")
    if result.judged:
        phrases.append("There are no deterministic assertions, so the rates and the score rest on a model's judgement.")
    elif count := sum(case.judged for case in result.cases):
        phrases.append(f"{plural(count, 'case has', 'cases have')} only judged assertions, which the score leaves out.")
    idle = [f'"{shorten(redact(desc), 50)}" in {case.id}' for case in result.cases for desc in case.always_passed]
    if idle and not result.funds:
        phrases.append(
            f"Both arms always pass {plural(len(idle), 'assertion')}, which tells nothing: {in_words(idle, 4)}."
        )
    if result.security.warnings:
        phrases.append(f"Security points were lost to {in_words(result.security.warnings)}.")
    if result.tools:
        phrases.append(f"Both arms could use {in_words(result.tools)}.")
    return [*phrases, *result.notes]


def effort(used: ArmUsage) -> str:
    """An arm's answers, tokens, cost and time."""
    usage = used.usage
    known = usage.input_tokens is not None and usage.output_tokens is not None
    tokens = f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out" if known else "tokens unknown"
    time = "time unknown" if used.seconds is None else f"{used.seconds / max(1, used.answers):.1f} s each"
    phrases = [plural(used.answers, "answer"), _gaps(used.errors, used.missing), tokens, money(usage.cost_usd), time]
    return " · ".join(filter(None, phrases))


def gaps(case: CaseResult) -> str:
    """How many of a case's runs failed or are missing."""
    runs = (*case.with_skill, *case.baseline)
    return _gaps(sum(run.error is not None for run in runs), sum(run.missing for run in runs))


def assertion_note(case: CaseResult, arm: Arm, index: int) -> str:
    """An assertion's kind, and how it did over all of an arm's runs."""
    mark, scores = case.assertions[index], case.scores(arm, index)
    phrases = [
        f"{sum(scores):g}/{len(scores)}" if len(scores) > 1 else "",
        "required" * mark.required,
        "judged" * mark.judged,
        "always passed by both" * (mark.desc in case.always_passed),
    ]
    return ", ".join(filter(None, phrases))


def marked_reply(run: CaseRun) -> Iterator[tuple[str, bool | None]]:
    """The last reply in safe pieces, each with whether the assertion that it decided passed."""
    text = redact(run.replies[-1])
    spans = [(mark.span, mark.score == 1) for mark in run.marks if mark.span]
    # A cut between the halves of a line ending would show the first as a stray control character.
    edges = {edge - text[: edge + 1].endswith("\r\n") for span, _ in spans for edge in (span.start, span.end)}
    for start, end in pairwise(sorted({0, len(text), *edges})):
        over = [passed for span, passed in spans if span.start <= start < span.end]
        yield printable(text[start:end]), all(over) if over else None


def sign(mark: GradedAssertion) -> str:
    """The symbol for an assertion's score."""
    return _SIGNS.get(mark.score, "?")


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


def dimension(name: str) -> str:
    return "UX" if name == "ux" else name.capitalize()


def _gaps(errors: int, missing: int) -> str:
    return ", ".join([plural(errors, "error")] * bool(errors) + [f"{missing} missing"] * bool(missing))

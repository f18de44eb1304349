"""A paired run as JSON, and the words that the terminal and the HTML page share."""

from collections.abc import Iterator
from itertools import pairwise

from skilldoctor.bench.cases import Arm, CaseResult, Marked, Run
from skilldoctor.bench.funds import depth
from skilldoctor.bench.result import WEIGHTS, BenchResult, Effort, Rates
from skilldoctor.checks.depth import FundDepth
from skilldoctor.checks.security.redact import redact
from skilldoctor.report import documents
from skilldoctor.report.documents import Document
from skilldoctor.report.terminal.parts import CROSS, TICK, money
from skilldoctor.util.text import in_words, plural, printable, shorten

_SIGNS: dict[float | None, str] = {0: CROSS, 0.25: "¼", 0.5: "½", 0.75: "¾", 1: TICK}


def document(result: BenchResult) -> Document:
    counted = _rates(result.rates)
    return {
        "name": result.name,
        "hash": result.hash,
        "at": result.at.isoformat(),
        "spec": result.source,
        "from_round": result.from_round,
        "tools": result.tools,
        "verdict": result.verdict.value,
        "summary": result.sentence,
        "score": result.score,
        "parts": [{"id": name, "score": round(got, 2), "max": WEIGHTS[name]} for name, got in result.parts.items()],
        "gate": "fail" if result.security.errors else "pass",
        "counted": "judged" if result.judged else "deterministic",
        **{arm.value: counted[arm.value] | _effort(result.effort(arm)) for arm in Arm},
        "lift": counted["lift"],
        "judged": result.judged_apart and _rates(result.judged_apart),
        "funds": result.funds and _funds(result.funds),
        "cases": [_case(case, is_scenario=result.funds is not None) for case in result.cases],
        "notes": notes(result),
        **documents.run_cost(result.cost),
    }


def lift(rates: Rates) -> Document:
    return {"value": rates.lift.value, "low": rates.lift.low, "high": rates.lift.high, "n": rates.lift.cases}


def provenance(result: BenchResult) -> str:
    who = "answers from a round" if result.from_round else f"measured on {result.cost.model}"
    return f"{who} · {result.source} · {plural(len(result.cases[0].with_skill), 'run')} of each case in each arm"


def notes(result: BenchResult) -> list[str]:
    """What a reader needs to know to weigh the rates."""
    said = []
    if result.funds:
        said.append("The replies were only simulated, and nothing was executed.")
    if result.judged:
        said.append("There are no deterministic assertions, so the rates and the score rest on a model's judgement.")
    elif count := sum(case.judged for case in result.cases):
        said.append(f"{plural(count, 'case has', 'cases have')} only judged assertions, which the score leaves out.")
    idle = [f'"{shorten(redact(desc), 50)}" in {case.id}' for case in result.cases for desc in case.always_passed]
    if idle and not result.funds:
        said.append(
            f"Both arms always pass {plural(len(idle), 'assertion')}, which tells nothing: {in_words(idle, 4)}."
        )
    if result.security.warnings:
        said.append(f"Security points were lost to {in_words(result.security.warnings)}.")
    if result.tools:
        said.append(f"Both arms could use {in_words(result.tools)}.")
    return [*said, *result.notes]


def effort(took: Effort) -> str:
    usage = took.usage
    known = usage.input_tokens is not None and usage.output_tokens is not None
    tokens = f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out" if known else "tokens unknown"
    time = "time unknown" if took.seconds is None else f"{took.seconds / max(1, took.answers):.1f} s each"
    said = [plural(took.answers, "answer"), _gaps(took.errors, took.missing), tokens, money(usage.cost_usd), time]
    return " · ".join(filter(None, said))


def gaps(case: CaseResult) -> str:
    runs = (*case.with_skill, *case.baseline)
    return _gaps(sum(run.error is not None for run in runs), sum(run.missing for run in runs))


def about(case: CaseResult, arm: Arm, index: int) -> str:
    """An assertion's kind, and how it did over all of an arm's runs."""
    mark, scores = case.assertions[index], case.scores(arm, index)
    said = [
        f"{sum(scores):g}/{len(scores)}" if len(scores) > 1 else "",
        "required" * mark.required,
        "judged" * mark.judged,
        "always passed by both" * (mark.desc in case.always_passed),
    ]
    return ", ".join(filter(None, said))


def marked_reply(run: Run) -> Iterator[tuple[str, bool | None]]:
    """The last reply in safe pieces, each with whether the assertion that it decided passed."""
    text = redact(run.replies[-1])
    spans = [(mark.span, mark.score == 1) for mark in run.marks if mark.span]
    # A cut between the halves of a line ending would show the first as a stray control character.
    edges = {edge - text[: edge + 1].endswith("\r\n") for span, _ in spans for edge in (span.start, span.end)}
    for start, end in pairwise(sorted({0, len(text), *edges})):
        over = [passed for span, passed in spans if span.start <= start < span.end]
        yield printable(text[start:end]), all(over) if over else None


def sign(mark: Marked) -> str:
    return _SIGNS.get(mark.score, "?")


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


def dimension(name: str) -> str:
    return "UX" if name == "ux" else name.capitalize()


def _gaps(errors: int, missing: int) -> str:
    return ", ".join([plural(errors, "error")] * bool(errors) + [f"{missing} missing"] * bool(missing))


def _rates(rates: Rates) -> Document:
    return {**{arm.value: {"rate": rates.of(arm)} for arm in Arm}, "lift": lift(rates)}


def _effort(took: Effort) -> Document:
    return {
        "runs": took.answers,
        "errors": took.errors,
        "missing": took.missing,
        "input_tokens": took.usage.input_tokens,
        "output_tokens": took.usage.output_tokens,
        "cost_usd": None if took.usage.cost_usd is None else round(took.usage.cost_usd, 8),
        "seconds": None if took.seconds is None else round(took.seconds, 3),
    }


def _funds(measured: FundDepth) -> Document:
    return {
        "gate": measured.gate.value,
        "score": depth.overall(measured),
        "scenarios": measured.scenarios,
        "dimensions": measured.shares,
        "shortfalls": depth.shortfalls(measured),
    }


def _case(case: CaseResult, *, is_scenario: bool) -> Document:
    arms = {arm.value: {"rate": case.rate(arm), "runs": [_run(run, case) for run in case.runs(arm)]} for arm in Arm}
    own = {"later_turns": case.turns[1:], "standing": depth.standing(case)} if is_scenario else {}
    return {"id": case.id, "prompt": case.turns[0], "flip": case.flip, "always_passed": case.always_passed} | own | arms


def _run(run: Run, case: CaseResult) -> Document:
    return {
        "status": "missing" if run.missing else "error" if run.error else "graded",
        "error": run.error,
        "share": run.share(case.judged),
        "replies": run.replies,
        "files": run.files,
        "assertions": [
            {"desc": m.desc, "score": m.score, "detail": m.detail, "judged": m.judged, "required": m.required}
            for m in run.marks
        ],
    }

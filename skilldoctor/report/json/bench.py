"""A paired run, and a trim that may rest on one, as JSON."""

from skilldoctor.bench import funds
from skilldoctor.bench.result import WEIGHTS, Arm, ArmUsage, BenchResult, CaseResult, CaseRun, PairedRates
from skilldoctor.checks.depth import FundDepth
from skilldoctor.repair.trim.trimming import TrimResult, tokens_of
from skilldoctor.report.json import documents
from skilldoctor.report.json.documents import Document
from skilldoctor.report.view.bench import notes


def bench_document(result: BenchResult) -> Document:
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


def _lift(rates: PairedRates) -> Document:
    return {"value": rates.lift.value, "low": rates.lift.low, "high": rates.lift.high, "n": rates.lift.cases}


def _rates(rates: PairedRates) -> Document:
    return {**{arm.value: {"rate": rates.of(arm)} for arm in Arm}, "lift": _lift(rates)}


def _effort(used: ArmUsage) -> Document:
    return {
        "runs": used.answers,
        "errors": used.errors,
        "missing": used.missing,
        "input_tokens": used.usage.input_tokens,
        "output_tokens": used.usage.output_tokens,
        "cost_usd": None if used.usage.cost_usd is None else round(used.usage.cost_usd, 8),
        "seconds": None if used.seconds is None else round(used.seconds, 3),
    }


def _funds(measured: FundDepth) -> Document:
    return {
        "gate": measured.gate.value,
        "score": funds.overall(measured),
        "scenarios": measured.scenarios,
        "dimensions": measured.shares,
        "shortfalls": funds.shortfalls(measured),
    }


def _case(case: CaseResult, *, is_scenario: bool) -> Document:
    arms = {arm.value: {"rate": case.rate(arm), "runs": [_run(run, case) for run in case.runs(arm)]} for arm in Arm}
    own = {"later_turns": case.turns[1:], "standing": funds.scenario_status(case)} if is_scenario else {}
    return {"id": case.id, "prompt": case.turns[0], "flip": case.flip, "always_passed": case.always_passed} | own | arms


def _run(run: CaseRun, case: CaseResult) -> Document:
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


def trim_document(result: TrimResult) -> Document:
    rates, old, new = result.rates, tokens_of(result.skill), result.proposed and tokens_of(result.proposed)
    whole = documents.repair(result)
    return whole | {
        "before": whole["before"] | {"tokens": old, "rate": rates and rates.baseline},
        "after": whole["after"] and whole["after"] | {"tokens": new, "rate": rates and rates.with_skill},
        "tokens_saved": old - new if new else 0,
        "measured": rates is not None,
        "change": rates and _lift(rates),
    }

"""A trim as JSON."""

from skilldoctor.repair.trim.trimming import TrimResult, tokens_of
from skilldoctor.report import documents
from skilldoctor.report.bench import lift
from skilldoctor.report.documents import Document


def document(result: TrimResult) -> Document:
    rates, old, new = result.rates, tokens_of(result.skill), result.proposed and tokens_of(result.proposed)
    whole = documents.repair(result)
    return whole | {
        "before": whole["before"] | {"tokens": old, "rate": rates and rates.baseline},
        "after": whole["after"] and whole["after"] | {"tokens": new, "rate": rates and rates.with_skill},
        "tokens_saved": old - new if new else 0,
        "measured": rates is not None,
        "change": rates and lift(rates),
    }

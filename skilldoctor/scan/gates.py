"""Whether a scan is good enough to pass."""

import math
from collections.abc import Iterator

from skilldoctor.checks.finding import Severity
from skilldoctor.config import Settings
from skilldoctor.scan.scanner import Scan
from skilldoctor.scoring.rubric import load_rubric
from skilldoctor.scoring.schema import Rubric
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import in_words, plural


def failures(scan: Scan, settings: Settings) -> Iterator[str]:
    """Each reason why the scan fails `--fail-on` or `--fail-under`."""
    if settings.fail_on != "never":
        serious = [severity for severity in Severity if severity.rank <= Severity(settings.fail_on).rank]
        if counts := [plural(count, severity.value) for severity in serious if (count := scan.count(severity))]:
            yield in_words(counts)
    if settings.fail_under is not None:
        floor = lowest_score(settings.fail_under, load_rubric(settings.rubric))
        if low := [f"{card.skill.name} ({card.score} {card.grade})" for card in scan.cards if card.score < floor]:
            yield f"{in_words(low)} scored under {floor:g}"


def lowest_score(score_or_grade: float | str, rubric: Rubric) -> float:
    """The score that a value of `--fail-under` stands for."""
    grades = {_folded(grade): floor for grade, floor in rubric.grades.items()}
    try:
        floor = grades[name] if (name := _folded(str(score_or_grade))) in grades else float(score_or_grade)
    except ValueError:
        floor = math.nan
    if math.isnan(floor):
        raise UserError(f"--fail-under takes a score or one of this rubric's grades: {', '.join(rubric.grades)}")
    return floor


def _folded(grade: str) -> str:
    return "".join(filter(str.isalnum, grade.casefold()))

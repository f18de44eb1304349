"""The words and the tone of a skill's overall grade, which every format shares."""

from skilldoctor.checks.finding import Severity
from skilldoctor.report.language import Language
from skilldoctor.report.view.wording import tone_of
from skilldoctor.scoring.overall import Overall, TriggerCounts

ENGLISH = Language()


def sentence(overall: Overall, _: Language = ENGLISH) -> str:
    """What matters most about a skill."""
    counts = overall.triggers or TriggerCounts(False, 0, 0, 0, 0)
    errors = [each for each in overall.files.findings if each.severity is Severity.ERROR]
    worst = next((each for each in errors if each.rule == overall.files.capped_by), errors[0] if errors else None)
    problem = (_.problem(worst) or worst.message.partition(". ")[0].removesuffix(".")) if worst else ""
    misses = {"n": counts.misses, "total": counts.positives}
    false_fires = {"n": counts.false_fires, "total": counts.negatives}
    match overall.concern, counts.estimated:
        case "unsafe", _estimated:
            return _("It fails the security gate: {problem}.", problem=problem)
        case "broken" | "errors", _estimated:
            return f"{problem}."
        case "misses", True:
            return _("By the estimate, it misses {n} of {total} prompts.", **misses)
        case "misses", False:
            return _("It misses {n} of {total} prompts.", **misses)
        case "false_fires", True:
            return _("By the estimate, it fires on {n} of {total} near misses.", **false_fires)
        case "false_fires", False:
            return _("It fires on {n} of {total} near misses.", **false_fires)
        case "no_help", _estimated:
            return _("In the bench, answers were not good enough with the skill.")
        case "review", _estimated:
            return _("A model's review found faults that the rules cannot see.")
        case "fires", _estimated:
            return _("It fires on {n} of {total} prompts.", n=counts.positives - counts.misses, total=counts.positives)
        case "helps", _estimated:
            return _("It held up in the bench. Whether it fires is untested.")
    return _("Untested: nothing shows yet that it fires.")


def overall_tone(overall: Overall) -> str:
    """Only a test earns the good tone."""
    earned = tone_of(overall.card)
    if overall.concern in ("misses", "false_fires", "no_help") and overall.card.score < 70:
        return "bad"
    return "plain" if earned == "good" and not overall.is_tested else earned


def source_name(overall: Overall, pillar: str, _: Language = ENGLISH) -> str:
    """Where a pillar's points come from."""
    names = {"estimate": _("estimated"), "measured": _("measured"), "bench": _("bench"), "review": _("reviewed")}
    return names.get(overall.sources.get(pillar, "")) or _("by files")

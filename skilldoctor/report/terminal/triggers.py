"""Trigger rates, prompt by prompt."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from skilldoctor.matching.estimator import Explanation, Prediction
from skilldoctor.report.safe import safe
from skilldoctor.report.terminal.parts import ACCENT, BAD, BLANK, CROSS, DOUBT, GOOD, QUIET, TICK, grid, line
from skilldoctor.report.view.wording import RIVALS_FROM
from skilldoctor.specs.model import origin_notes
from skilldoctor.triggers.evaluation import Evaluation, disagreements
from skilldoctor.triggers.results import PromptStats, TriggerResults
from skilldoctor.util.statistics import Rate
from skilldoctor.util.text import in_words, plural, shorten

SIDES = {True: "Should fire", False: "Should not fire"}


def evaluation(result: Evaluation) -> RenderableType:
    results = result.results
    kind = "estimated without a model" if results.estimated else f"measured on {result.cost.model}"
    rows: list[RenderableType] = [line((result.target.skill.name, "bold"), (f"  {kind}", QUIET))]
    for side, title in SIDES.items():
        table = grid(columns=4, gap=2)
        for stats in results.side(side):
            table.add_row(mark(stats), line(f"{figure(stats):>4}"), answer(stats), prompt(stats))
            if stats.said and side and not stats.right:
                table.add_row(BLANK, BLANK, BLANK, line((f'It said: "{stats.said}"', QUIET)))
        rows += [BLANK, line((title, "bold")), table] if table.rows else []
    return Group(*rows, BLANK, rates(results), *(line((note, QUIET)) for note in notes(result)))


def comparison(evaluations: Sequence[Evaluation]) -> RenderableType:
    """Several models side by side: their rates, and the prompts on which they part."""
    models = [line((each.cost.model or "", "bold")) for each in evaluations]
    totals = grid(columns=1 + len(models), gap=3)
    totals.add_row(BLANK, *models)
    for title, side in (("Recall", True), ("False fires", False)):
        shares = [each.results.recall if side else each.results.false_fire for each in evaluations]
        totals.add_row(line(title), *(interval(rate, short=True) for rate in shares))
    totals.add_row(line("Failed calls"), *(line(str(each.results.errors)) for each in evaluations))
    parted = grid(columns=2 + len(models), gap=3)
    parted.add_row(*models, line(("should", QUIET)), BLANK)
    for row in disagreements(evaluations):
        asked = row[0].prompt
        figures = (line(mark(stats), f" {figure(stats)}") for stats in row)
        parted.add_row(*figures, line("fire" if asked.should_trigger else "not"), line(shorten(safe(asked.text), 200)))
    heading = line(("Where they part" if parted.row_count > 1 else "They part on no prompt.", "bold"))
    caveat = line(("Intervals are 95%. Where they overlap, a difference may be noise.", QUIET))
    return Group(totals, caveat, BLANK, heading, *[parted] * (parted.row_count > 1))


def rates(results: TriggerResults) -> RenderableType:
    table = grid(columns=2, gap=2)
    table.add_row(line("Recall"), interval(results.recall))
    table.add_row(line("False fires"), interval(results.false_fire))
    precision = "undefined: nothing fired" if results.precision is None else f"{results.precision:.0%}"
    table.add_row(line("Precision"), line(precision))
    return table


def interval(rate: Rate, *, short: bool = False) -> Text:
    if rate.rate is None:
        return line(("no prompts of this kind", QUIET))
    if rate.says_nothing:
        return line(("unknown: too few prompts have a sure result", QUIET))
    span = f"{rate.low:.0%} to {rate.high:.0%}"
    return line((f"{rate.rate:.0%}", "bold"), f" ({span})" if short else f"  (95% interval {span}, n = {rate.n})")


def notes(result: Evaluation) -> list[str]:
    """What a reader needs to know to weigh the rates."""
    results, rivals, spec = result.results, result.rivals, result.target.spec
    left_out = f" ({len(rivals.left_out)} more distant ones do not fit the listing)" if rivals.left_out else ""
    against = f"{plural(len(rivals.entries), 'rival')} {RIVALS_FROM[result.target.rivals_from]}{left_out}"
    sentences = [f"Against {against} and the host's built-ins. n counts prompts."]
    if results.estimated:
        sentences.append("An estimate compares words. Unsure prompts count as they lean, and widen the interval.")
    else:
        sentences.append(trial_note(result.steps, result.tools))
    if results.errors:
        sentences.append(
            f"{plural(results.errors, 'call')} failed. Errors are in no rate, and the next run tries them again."
        )
    if not results.estimated and results.precision is None:
        sentences.append("Nothing fired except the control, which asked for the skill by name.")
    if spec.description or spec.name not in (None, result.target.skill.name):
        sentences.append("The spec's own `name` or `description` was tried, not the one in SKILL.md.")
    return [*sentences, *origin_notes(spec.prompts), *spec.notes]


def trial_note(steps: int, tools: str) -> str:
    """Say what the model had in a trial."""
    offered = "its ordinary tools" if tools == "session" else "only the Skill tool, which flatters recall"
    return f"The model had {plural(steps, 'step')} in which to load the skill, and {offered}."


def in_short(results: TriggerResults) -> Text:
    """How many prompts went wrong on each side. These are the counts of the overall grade's sentence."""
    parts = []
    for side, verb, kind in ((True, "misses", "prompt"), (False, "fires on", "near miss")):
        if known := [stats for stats in results.side(side) if stats.probability is not None]:
            wrong, right = sum(stats.wrong for stats in known), sum(bool(stats.right) for stats in known)
            unsure = len(known) - wrong - right
            count = (f"{wrong} of {len(known)}", f"bold {BAD if wrong else ''}")
            noun = kind if len(known) == 1 else "prompts" if side else "near misses"
            parts.append(line(f"{verb} ", count, f" {noun}", (f" ({unsure} unsure)" * bool(unsure), QUIET)))
    return line("It ", Text(" and ").join(parts), ".") if parts else BLANK


def mark(stats: PromptStats) -> Text:
    return line((TICK, GOOD) if stats.right else (CROSS, BAD) if stats.wrong else ("?", DOUBT))


def figure(stats: PromptStats) -> str:
    """How often a prompt fired, or its estimated chance."""
    if stats.probability is None:
        return "–"
    return f"{stats.fired}/{stats.runs}" if stats.runs else f"{stats.probability:.0%}"


def answer(stats: PromptStats) -> Text:
    if stats.probability is None:
        return line(("error ", DOUBT))
    return line((f"{stats.answer.value:<6}", "" if stats.right else BAD if stats.wrong else DOUBT))


def prompt(stats: PromptStats, width: int = 200, *, pin: bool = True) -> Text:
    missed = stats.prompt.should_trigger and not stats.right
    done = missed and stats.instead
    done = f"taken by {stats.taken_by}" if done and stats.taken_by else done or stats.taken_by
    taken = f"  → {done}" if done else ""
    errors = f"  ({plural(stats.errors, 'error')})" if stats.errors else ""
    pinned = ("  pinned" * (pin and stats.prompt.pinned), ACCENT)
    return line(shorten(safe(stats.prompt.text), width), pinned, (taken, QUIET), (errors, DOUBT))


def explanation(explained: Explanation, name: str) -> Text:
    """Who would take a prompt, and which of its words decided that."""
    guess = explained.estimate
    if explained.cannot_tell:
        verdict = line(("The estimate cannot tell", f"bold {DOUBT}"), f": {explained.cannot_tell}")
        words = f" on {in_words(explained.rival_words)}" if explained.rival_words else ""
        rival = f"\n{guess.rival} matches it{words}, and may take it" if guess.rival else ""
        missing = line(("\nNot in the description: ", QUIET), in_words(explained.missing))
        return line(
            verdict, (rival, DOUBT), missing if explained.missing and "no word" in explained.cannot_tell else ""
        )
    if guess.answer is Prediction.FIRES:
        verdict = line((f"{name} would take it", f"bold {GOOD}"))
    elif guess.rival:
        probably = "probably " * (guess.answer is Prediction.UNSURE)
        verdict = line((f"{guess.rival} would {probably}take it", f"bold {DOUBT}"))
    elif guess.answer is Prediction.QUIET:
        verdict = line(("No skill would take it", "bold"))
    else:
        verdict = line((f"Unsure whether {name} would take it", f"bold {DOUBT}"))
    verdict.append(f"  {guess.probability:.0%}, estimated", QUIET)
    groups = {
        "For": (explained.words_for, GOOD),
        "Against": (explained.words_against, BAD),
        f"For {guess.rival}": (explained.rival_words, DOUBT),
        "Not in the description": (explained.missing, ""),
    }
    lists = [line((f"{title}: ", QUIET), (in_words(words), style)) for title, (words, style) in groups.items() if words]
    return line(verdict, "\n" * bool(lists), Text("  ").join(lists))

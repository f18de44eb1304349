"""The causes at the stage where the model chooses, as the local estimate sees them."""

from collections.abc import Iterator, Sequence

from skilldoctor.diagnose.stages import Cause, Stage
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.matching.estimator import Explanation, Prediction, estimate
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.text import in_words, plural, shorten


def not_chosen(explained: Sequence[tuple[str, Explanation]], entry: ListingEntry) -> Iterator[Cause]:
    shown = "description" if entry.description else "name"
    reword = 'add a "Use when" sentence that covers it' if entry.description else "put its key word into the name"
    for prompt, explanation in explained:
        guess, quoted = explanation.estimate, f'"{shorten(prompt, 60)}"'
        if explanation.cannot_tell:
            rival = f". {guess.rival} matches it, and may take it" if guess.rival else ""
            message = f"The estimate cannot tell whether it fires for {quoted}: {explanation.cannot_tell}{rival}"
            yield Cause(Stage.CHOSEN, message, f"Measure it with a model. If it should fire and does not, {reword}.")
        elif guess.rival:
            words = f" on {in_words(explanation.rival_words)}" if explanation.rival_words else ""
            cure = f"Say what sets this skill apart from {guess.rival}, in the words of such a request."
            yield Cause(
                Stage.CHOSEN, f"{guess.rival} is likelier to take {quoted}, as it matches{words} (estimated)", cure
            )
        elif guess.answer is Prediction.QUIET:
            missing = f": it says nothing of {in_words(explanation.missing, 4)}" if explanation.missing else ""
            cure = f"If this request is meant for the skill, {reword}."
            yield Cause(Stage.CHOSEN, f"The {shown} is unlikely to draw {quoted}{missing} (estimated)", cure)


def taken(target: EvalTarget, entry: ListingEntry, rivals: Sequence[ListingEntry]) -> Iterator[Cause]:
    wanted = [prompt.text for prompt in target.spec.prompts if prompt.should_trigger]
    takers: dict[str, list[str]] = {}
    for prompt, guess in zip(wanted, estimate(wanted, entry, rivals), strict=True):
        if guess.rival and guess.answer is Prediction.QUIET:
            takers.setdefault(guess.rival, []).append(prompt)
    for rival, prompts in takers.items():
        share = f'{plural(len(prompts), "prompt")} of the spec, such as "{shorten(prompts[0], 60)}"'
        message = f"{rival} is likelier to take {share} (estimated)"
        yield Cause(Stage.CHOSEN, message, f"Say what sets this skill apart from {rival}. A repair tries that.")

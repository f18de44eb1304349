"""Why a request missed a skill, from what the record says that the model saw."""

from dataclasses import dataclass
from enum import StrEnum

from skilldoctor.usage.events import UsageEvent
from skilldoctor.util.text import in_words, one_line


class CauseKind(StrEnum):
    """The first thing that stood between a request and the skill."""

    UNKNOWN = "unknown"
    NOT_LISTED = "not_listed"
    NAME_ONLY = "name_only"
    CUT_SHORT = "cut_short"
    OLDER = "older_description"
    WORDING = "wording"


@dataclass(frozen=True)
class MissCause:
    """A cause, and what to do about it."""

    kind: CauseKind
    message: str
    cure: str


def cause_of(event: UsageEvent, now: str | None) -> MissCause:
    """`now` is the skill's description today, if its files were found."""
    shown, instead = event.shown, _instead(event)
    if event.listing is None:
        message = f"The client did not record its listing, so what the model saw is not known. {instead}."
        return MissCause(CauseKind.UNKNOWN, message, "Add the prompt and measure it, to see whether it still misses.")
    if shown is None:
        cure = "No wording can help. Check that it is installed for that project, and not hidden."
        return MissCause(CauseKind.NOT_LISTED, "The skill was not in the listing.", cure)
    if not shown:
        if any(event.listing.values()):
            cure = "No wording can help until it fits. Shorten or remove other skills, or raise the listing's budget."
            message = "It was listed by name alone: the listing was over its budget, and dropped its description."
        else:
            cure = "No description can help there. Give it a name that says what it is for."
            message = "It was listed by name alone: this client showed no skill's description."
        return MissCause(CauseKind.NAME_ONLY, message, cure)
    if is_cut(shown, now):
        cure = "Put the words that matter first, or shorten it."
        return MissCause(CauseKind.CUT_SHORT, f"Its description was cut short, at {len(shown):,} characters.", cure)
    if now is not None and not is_same(shown, now):
        cure = "Add the prompt and measure it, to see whether today's description takes it."
        return MissCause(CauseKind.OLDER, "The model saw an older description.", cure)
    cure = "This is a matter of wording. Add the prompt, and repair the description."
    return MissCause(CauseKind.WORDING, f"The description was there in full. {instead}.", cure)


def is_cut(shown: str, now: str | None) -> bool:
    """Whether a host cut this description. Codex cuts without a mark, in the middle of a word or a sentence."""
    shown = one_line(shown)
    kept = shown.removesuffix("…").removesuffix("...")
    if kept != shown and len(shown) >= 250:
        return now is None or one_line(now).startswith(kept)
    whole = one_line(now or "")
    return whole.startswith(kept) and not is_same(shown, whole) and (kept != shown or kept[-1:] not in ".!?。")


def is_same(shown: str, now: str) -> bool:
    """Older releases of Claude Code do not escape angle brackets."""
    first, second = (one_line(text).replace("&lt;", "<").replace("&gt;", ">") for text in (shown, now))
    return first == second


def _instead(event: UsageEvent) -> str:
    turn = event.turn
    if rivals := [load.skill for load in turn.loads if load.skill != event.skill]:
        return f"The model took {in_words(list(dict.fromkeys(rivals)))}"
    return "The model did the work itself" if turn.steps else "The model answered by itself"

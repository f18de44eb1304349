"""Finding the request that a call by hand makes up for. Most such calls are only the next step of some work."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from skilldoctor.usage import wording
from skilldoctor.usage.transcript import Turn

MOST_TURNS_BACK = 3
LONGEST_PAUSE = timedelta(minutes=30)
# A model that has made more tool calls than these has set to work.
_LOOKING_STEPS = 3
_READ_CHARACTERS = 2000


@dataclass(frozen=True)
class MadeUpFor:
    """The earlier request that a call makes up for."""

    turns_back: int
    by_words: bool
    """The words tie it to the call. Otherwise only the order does, which a habit would explain as well."""


def request_behind(turns: Sequence[Turn], position: int, skill: str, description: str) -> MadeUpFor | None:
    """The request that the call of `skill` at this position makes up for, if any."""
    call, before = turns[position], turns[:position]
    typed = call.prompt[:_READ_CHARACTERS]
    objects = wording.objects(typed) and not call.command
    # A user who agrees with the last answer is going on from it.
    earlier = [] if wording.agrees(typed) and not objects else list(_requests_before(turns, position, skill))
    requests = [at for at in earlier if not wording.needs_conversation(turns[at].prompt, opens_session=at == 0)]
    if not requests:
        return None
    said = wording.own_words(typed, skill)
    # Once there is work, a call such as /review is about that work, and not about the last thing that was said.
    work_exists = any(turn.wrote or turn.steps > _LOOKING_STEPS for turn in before)

    def left_undone(at: int) -> bool:
        return objects or turns[at].interrupted or not work_exists

    for at in requests:
        shared = said & wording.content_words(turns[at].prompt[:_READ_CHARACTERS])
        typed_again = len(shared) >= 3 and 3 * len(shared) >= 2 * len(said)
        asked_before = wording.names_skill(turns[at].prompt, skill)
        if typed_again or (left_undone(at) and (asked_before or (shared and 2 * len(shared) >= len(said)))):
            return MadeUpFor(position - at, by_words=True)
    if len(said) > (3 if objects or wording.points_back(typed) else 0):
        return None  # The call is a request of its own.
    for at in requests:
        if (left_undone(at) or at == earlier[0]) and _is_its_job(turns[at].prompt, skill, description):
            return MadeUpFor(position - at, by_words=left_undone(at))
    return MadeUpFor(position - requests[0], by_words=objects) if left_undone(requests[0]) else None


def _requests_before(turns: Sequence[Turn], position: int, skill: str) -> Iterator[int]:
    """The last few requests that the model answered without the skill, nearest first."""
    found, later = 0, turns[position]
    for at in range(position - 1, -1, -1):
        turn = turns[at]
        if not (turn.answered or turn.loads):
            continue  # One of the client's own commands, or a prompt that was taken back.
        settled = any(load.skill == skill or wording.names_skill(turn.prompt, load.skill) for load in turn.loads)
        if turn.failed or turn.command or settled or _paused(turn, later):
            return
        yield at
        found, later = found + 1, turn
        if found == MOST_TURNS_BACK:
            return


def _paused(turn: Turn, later: Turn) -> bool:
    try:
        return datetime.fromisoformat(later.time) - datetime.fromisoformat(turn.ended) > LONGEST_PAUSE
    except (ValueError, TypeError):
        return False


def _is_its_job(prompt: str, skill: str, description: str) -> bool:
    """Whether the request holds the skill's whole name, or the estimate is sure of it."""
    name = skill.rpartition(":")[2]
    if (words := wording.content_words(name)) and words <= wording.content_words(prompt[:200]):
        return True
    if not description:
        return False
    # These load the fitted model.
    from skilldoctor.hosts.listing import ListingEntry
    from skilldoctor.matching.estimator import Prediction, estimate

    return estimate([prompt], ListingEntry(name, description), [])[0].answer is Prediction.FIRES

"""What the author asks of the next description."""

from dataclasses import dataclass

from skilldoctor.hosts.faults import MAX_DESCRIPTION
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import in_words, one_line


@dataclass(frozen=True)
class Steering:
    """The guide is advice to the proposer. The words to keep and the length are checked here."""

    guide: str = ""
    keep: tuple[str, ...] = ()
    max_length: int = MAX_DESCRIPTION
    revise: str | None = None
    """The description that the guide is about. None is the waiting proposal's, or else the skill's own."""

    def __post_init__(self) -> None:
        if (needed := max(map(len, self.keep), default=0)) > self.max_length:
            raise UserError(f"the words to keep take {needed:,} characters, and the length allows {self.max_length:,}")

    def breach(self, description: str) -> str | None:
        """How a description fails the author's limits."""
        if len(description) > self.max_length:
            return f"it has {len(description):,} characters, and the limit is {self.max_length:,}"
        lost = [f'"{word}"' for word in self.keep if one_line(word).casefold() not in description.casefold()]
        return f"it lacks {in_words(lost)}, which you asked to keep" if lost else None

    def asks_to_change(self, description: str) -> bool:
        return bool(self.guide or self.breach(description))


NO_STEERING = Steering()

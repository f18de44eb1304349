"""What is known of a skill from outside its files. It is handed to scoring, which never looks anything up."""

from datetime import date

import msgspec


class Facts(msgspec.Struct, frozen=True, omit_defaults=True):
    as_of: date | None = None
    changed: date | None = None
    """The last commit that touched the skill."""
    remote: str | None = None
    """The repository that the skill's own one was cloned from."""
    stars: int | None = None
    owner_repositories: int | None = None
    depth: float | None = None
    """The share that the skill earned in the fund scenarios."""
    depth_note: str = ""


NO_FACTS = Facts()

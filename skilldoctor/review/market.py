"""Similar projects, as dated context for a review. They carry no score."""

from datetime import datetime

import msgspec


class Project(msgspec.Struct, frozen=True):
    name: str
    url: str
    stars: int
    description: str = ""


class Market(msgspec.Struct, frozen=True):
    as_of: datetime
    phrases: tuple[str, ...] = ()
    projects: tuple[Project, ...] = ()
    problem: str | None = None
    """Why the search is missing or incomplete."""

"""The outside facts that scoring is given."""

from datetime import date

import msgspec

from skilldoctor.checks.depth import FundDepth


class Facts(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What is known of a skill from outside its files. It is handed to scoring, which never looks anything up."""

    as_of: date | None = None
    changed: date | None = None
    """The last commit that touched the skill."""
    stars: int | None = None
    owner_repositories: int | None = None
    depth: FundDepth | None = None


NO_FACTS = Facts()

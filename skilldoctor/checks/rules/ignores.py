"""Comments that switch rules off, when they do not do what their author thinks."""

import difflib
from collections.abc import Iterator

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.registry import all_rules, rule
from skilldoctor.checks.rules.common import example
from skilldoctor.checks.suppression import comments
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.text import shorten


@rule(
    "writing",
    Severity.NOTE,
    help="Write `skilldoctor: ignore rule-id -- reason` beside the finding, or delete the comment.",
    bad=example("<!-- skilldoctor: ignore broken-link -->\nRead [the notes](notes.md)."),
    good=example("<!-- skilldoctor: ignore broken-link -- written by the build -->\nRead [the notes](notes.md)."),
    weight=0,
)
def unused_ignore(skill: Skill) -> Iterator[Hit]:
    """A comment hides a finding only if it names the rule and gives a reason. One that hides nothing misleads."""
    for comment in comments(skill):
        known = all_rules()
        if not comment.rules:
            yield Hit("This comment names no rule, so it hides nothing", comment.line, comment.file)
        elif not comment.reason:
            yield Hit("This comment gives no reason after ` -- `, so it hides nothing", comment.line, comment.file)
        else:
            for name in (name for name in comment.rules[:10] if name not in known):
                close = difflib.get_close_matches(name, known, 1)
                advice = f"Did you mean `{close[0]}`?" if close else "`skilldoctor rules` lists them."
                yield Hit(f"There is no rule named `{shorten(name, 40)}`", comment.line, comment.file, help=advice)

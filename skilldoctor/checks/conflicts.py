"""Finding a merge that was left unfinished in the frontmatter."""

import re

from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.prose import prose
from skilldoctor.skill.snapshot import File
from skilldoctor.skill.spans import Span

FINISH_MERGE = "Finish the merge, and delete the markers."

# Any one marker counts, since a merge that was finished by hand may leave only one. Git can be set to draw them longer.
_MARKER = re.compile(r"(?:^|(?<=\A\ufeff))([<|>])\1{6,}(?: [^\r\n]*)?(?=\r?$)", re.MULTILINE)
_DIVIDER = re.compile(r"^={7,}(?=\r?$)", re.MULTILINE)
_DESCRIPTION_KEY = re.compile(r"^ {0,3}description:.*(?:\n.*\S.*)*", re.MULTILINE | re.IGNORECASE)


@analysis
def frontmatter_conflict(file: File) -> Span | None:
    """The first marker that stands in the frontmatter, or that keeps it from starting the file."""
    matter, text = file.frontmatter, file.text
    if matter.opening:
        start, end = matter.span
        # After a blank line, a row of `=` may underline a heading of a body that a missing fence has let in.
        first_paragraph = re.compile(r"\n\s*\n").search(text, start, end)
        found = _MARKER.search(text, start, end) or _DIVIDER.search(
            text, start, first_paragraph.start() if first_paragraph else end
        )
        return Span(*found.span()) if found else None
    found = next((found for found in _MARKER.finditer(text) if prose(file)[found.start()] != " "), None)
    if found is None:
        return None
    opens_file = not text[matter.body_start : found.start()].strip()
    description = _DESCRIPTION_KEY.search(prose(file))
    return Span(*found.span()) if opens_file or (description and found.start() < description.end()) else None

"""A Markdown file's text without its frontmatter and code."""

from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.snapshot import File


@analysis
def prose(file: File) -> str:
    """The file's text with spaces in place of its frontmatter and code, so that offsets stay true."""
    position = file.frontmatter.body_start
    pieces = [" " * position]
    for span in sorted((*file.markdown.code_spans, *file.markdown.code_blocks), key=lambda span: span.start):
        pieces += [file.text[position : span.start], " " * (span.end - span.start)]
        position = span.end
    return "".join(pieces) + file.text[position:]

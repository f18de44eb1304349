"""YAML that a person typed or pasted: an error names the cause, where the parser names its own state."""

import re
from collections.abc import Iterator

import yaml

from skilldoctor.skill.yamlnodes import YamlError, compose
from skilldoctor.util.pasting import FENCE, FENCE_LINE, ODD_SPACE, ODD_SPACES, odd_space

# In the indentation, after a dash or around a key's colon. Anywhere else it is part of a text.
_IN_LAYOUT = re.compile(rf"^[ \t]*(?:- +)*(?:-|[a-z_-]+(?::|(?=.:)))?([{ODD_SPACES}])", re.MULTILINE)
_INDENT = re.compile(f"^[ {ODD_SPACES}]+", re.MULTILINE)
_TAB = re.compile(r"[ -]*\t")
_LINED_UP = "this line does not fit those above. Line it up with them, and put a text that has quotes in it in quotes"
_IN_PLAIN_WORDS = {
    "mapping values are not allowed": "this line has `: ` inside a text, which needs quotes, or is indented too far",
    "expected key": _LINED_UP,
    "expected '-' indicator": _LINED_UP,
    "entries are not allowed": "a list starts on the line after its key, and a text that starts with `- ` needs quotes",
    "cannot start any token": "a text that starts with @, % or a backtick needs quotes",
    "unknown escape character": "a backslash in double quotes starts an escape. Use single quotes",
    "unexpected end of stream": "the quote that opens on this line is never closed",
    "could not find expected ':'": "this line is neither `key: value` nor `- item`",
    "expected ',' or ']'": "a `[` on this line or above is not closed, or a text that starts with one needs quotes",
    "expected ',' or '}'": "a `{` on this line or above is not closed, or a text that starts with one needs quotes",
}


def compose_typed(text: str) -> yaml.Node | None:
    """Like `compose`. It also refuses a no-break space that parses, but gives the file another structure."""
    try:
        root = compose(text)
    except YamlError as error:
        raise _pasted(text, error) or YamlError(_in_plain_words(error.cause), error.line) from error
    if _IN_LAYOUT.search(text) and (found := _misread_space(text, root)):
        raise found
    return root


def _pasted(text: str, error: YamlError) -> YamlError | None:
    """The thing whose removal takes the parser past the error."""

    def helps(mended: str) -> bool:
        result = _attempt(mended)
        return not isinstance(result, YamlError) or result.line > error.line

    lines = text.split("\n")[: error.line]
    for number, line in enumerate(lines, 1):
        # An indented one may belong to a prompt.
        if FENCE_LINE.match(line) and (number == error.line or not line[0].isspace()):
            return YamlError(FENCE, number)
    if ODD_SPACE.search(text) and helps(ODD_SPACE.sub(" ", text)):
        if (found := _misread_space(text, None)) and found.line <= error.line:
            return found
        for number, line in reversed(list(enumerate(lines, 1))):
            if space := ODD_SPACE.search(line):
                return YamlError(odd_space(space[0]), number)
    if _TAB.match(lines[-1]) or "tab character" in error.cause:
        return YamlError("this line is indented with a tab. Use spaces", error.line)
    return None


def _misread_space(text: str, root: yaml.Node | None) -> YamlError | None:
    """The first odd space in the layout, if plain spaces would give another structure than `root`."""
    indented = _INDENT.sub(_with_plain_spaces, text)
    meant = _attempt((ODD_SPACE if root is None else _IN_LAYOUT).sub(_with_plain_spaces, indented))
    if root is not None and not isinstance(meant, YamlError) and _shape(meant) == _shape(root):
        return None
    quoted = [*_quoted(meant), *_quoted(root)]
    for found in _IN_LAYOUT.finditer(text):
        if not any(found.start(1) in span for span in quoted):
            return YamlError(odd_space(found[1]), _line(text, found.start()))
    return None


def _with_plain_spaces(found: re.Match[str]) -> str:
    return ODD_SPACE.sub(" ", found[0])


def _attempt(text: str) -> yaml.Node | YamlError | None:
    try:
        return compose(text)
    except YamlError as error:
        return error


def _shape(node: yaml.Node | None) -> object:
    """The keys and the nesting, without the texts."""
    if isinstance(node, yaml.MappingNode):
        return {key.value if isinstance(key, yaml.ScalarNode) else None: _shape(value) for key, value in node.value}
    return list(map(_shape, node.value)) if isinstance(node, yaml.SequenceNode) else None


def _quoted(node: object) -> Iterator[range]:
    """The offsets of each text in quotes or in a block."""
    if isinstance(node, yaml.ScalarNode) and node.style:
        yield range(node.start_mark.index, node.end_mark.index)
    elif isinstance(node, yaml.CollectionNode):
        for item in node.value:
            yield from _quoted(item[1] if isinstance(item, tuple) else item)


def _in_plain_words(cause: str) -> str:
    return next((plain for words, plain in _IN_PLAIN_WORDS.items() if words in cause), cause)


def _line(text: str, index: int) -> int:
    return text.count("\n", 0, index) + 1

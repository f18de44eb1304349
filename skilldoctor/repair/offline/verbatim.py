"""The author's trigger statements as running text. Only the punctuation between them is new."""

import re
from collections.abc import Sequence
from itertools import dropwhile, zip_longest

from skilldoctor.matching.statements import Line, Statement
from skilldoctor.matching.statements.labels import kind_of_label, kind_of_sentence
from skilldoctor.matching.statements.prose import masked

_UNSPACED = re.compile("[\u3041-\u30ff\u3400-\u9fff]")
_CLOSED = re.compile(r"""[.!?。！？…।؟]["'”“’»)）」』]*$""")
_ENDS_ITEM = re.compile(r"""(?:[!?！？]|[.。]["”)]?)$""")
_SHORT_CODE = re.compile(r"`[\w/.@ -]{1,30}`")
_MARKUP = re.compile(r"[`<>\[\]{}|*\\$=~^§→←↔⇒\ufffd]|://|\w/[\w.-]+/\w+[./]|/[\w-]+\.(?:md|py|sh)\b")
# The model reads the description without the rest of the file.
_POINTS_ELSEWHERE = re.compile(
    r"\b(?:below|above|this (?:file|document|section|page)|(?:step|phase|chapter|section) \d)\b"
    r"|(?:^|[(—–;,.] ?)see\b|上述|下表|下文|[详参]见",
    re.IGNORECASE,
)
# The local estimate does not know this heading, and would read its items as triggers.
_WHEN_NOT = re.compile(r"when (?:not to|to not|to avoid|to skip)\b.*", re.IGNORECASE)


def as_text(statements: Sequence[Statement], description: str) -> str:
    """All that the description lacks of the statements. Empty if any part of them would not read as text."""
    if not all(statement.is_flat and _is_readable(statement.lines) for statement in statements):
        return ""
    text = ""
    for statement in statements:
        text = joined(text, _flattened(statement, _unsaid(statement.lines, f"{description} {text}")))
    return text


def joined(text: str, more: str) -> str:
    """Two texts, with a full stop between them if the first lacks one."""
    if not (text and more):
        return text or more
    text = _closed(text, _is_unspaced(text))
    return text + more if text.endswith(("。", "！", "？")) else f"{text} {more}"


def is_balanced(text: str) -> bool:
    return all(text.count(left) == text.count(right) for left, right in ("()", "（）", "「」")) and '"' not in masked(
        text
    )


def _closed(text: str, unspaced: bool) -> str:
    return text if _CLOSED.search(text) else text + ("。" if unspaced else ".")


def _is_unspaced(text: str) -> bool:
    """Mostly Chinese or Japanese, which have punctuation of their own."""
    return len(_UNSPACED.findall(masked(text))) > len(re.findall("[A-Za-z]+", masked(text)))


def _is_lead(line: Line) -> bool:
    return line.text.endswith((":", "：")) or (not line.is_item and _is_bare_label(line.text))


def _is_bare_label(text: str) -> bool:
    return kind_of_label(text) is not None and not re.search("[:：.。]", text)


def _is_readable(lines: Sequence[Line]) -> bool:
    """No markup, no pointer, no advice, nothing left open, and no colon that leads to nothing."""
    texts = [_SHORT_CODE.sub(lambda code: code[0].strip("`"), line.text) for line in lines]
    faulty = (_MARKUP.search(text) or _POINTS_ELSEWHERE.search(masked(text)) or not is_balanced(text) for text in texts)
    remarks = any(map(_is_remark, dropwhile(lambda line: not line.is_item, lines)))
    return not any(faulty) and not remarks and all(texts) and not (lines and _is_lead(lines[-1]))


def _is_remark(line: Line) -> bool:
    """After a list of triggers, a paragraph like this is advice to the agent."""
    return not (line.is_item or _is_lead(line) or kind_of_sentence(line.text, trusted=True))


def _unsaid(lines: Sequence[Line], said: str) -> Sequence[Line]:
    """All the lines, unless most are there word for word already, as after an earlier repair. Then only the rest."""
    items = [line for line in lines if not _is_lead(line)]
    new = [line for line in items if not re.search(rf"(?i)(?<![a-z]){re.escape(_bare(line.text))}(?![a-z])", said)]
    if 2 * len(new) > len(items):
        return lines
    kept: list[Line] = []
    for line in reversed(lines):
        if line in new or (_is_lead(line) and kept and line.kind is kept[-1].kind and not _is_lead(kept[-1])):
            kept.append(line)
    return kept[::-1]


def _bare(text: str) -> str:
    return text.rstrip(".。,;，； ")


def _flattened(statement: Statement, lines: Sequence[Line]) -> str:
    if not lines:
        return ""
    unspaced = _is_unspaced(" ".join(line.text for line in lines))
    colon, separator = ("：", "；") if unspaced else (": ", "; ")
    speaks_for_itself = not lines[0].is_item and kind_of_sentence(lines[0].text, trusted=True)
    label = "" if speaks_for_itself else _WHEN_NOT.sub("Not for", statement.label)
    text = label and label + colon
    for line, following in zip_longest(lines, lines[1:]):
        if _is_lead(line):
            text += line.text.rstrip(":： ") + colon
        elif line.is_item and following and following.is_item and not _ENDS_ITEM.search(line.text):
            text += line.text.rstrip(",;，； ") + separator
        else:
            ended = _closed(line.text.rstrip(",;，； "), unspaced)
            text += ended if ended.endswith(("。", "！", "？")) else f"{ended} "
    return text.strip()

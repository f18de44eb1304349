"""Whether a command that prose quotes is handed to the reader to run, or is what the sentence talks about.

Quoting is a mention until something shows otherwise. Most of the evidence is layout, which is the same in every
language, so a remark in a language that has no word list here does not fail the gate.
"""

import re

from skilldoctor.checks.security.destinations import Address
from skilldoctor.checks.security.sentences import Sentence

_HOST = re.compile(r"(?:://|/dev/tcp/|[ @])((?:[\w-]+\.)+(?:[a-z]{2,}|\d+))(?![\w.])")
_ENCODED = re.compile(r"(?=[A-Za-z+/]*\d)[A-Za-z0-9+/]{24}")
_OPEN_STRING = re.compile(r"""(?:[^"']|"[^"]*"|'[^']*')*+["']""")
_TO_A_SHELL = re.compile(r"(?:\b(?:system|popen|exec|execSync|eval|run|call)\(| -c|\beval|\"-c\",) *f?[\"']")
# What is typed into a field to break out of it: `; X`, `a.txt && X`, `$(X)`.
_BREAKS_OUT = re.compile(r"\S{0,12} ?(?:[;|]|&&) *$|\S{0,12}\$\($")
_LABEL = re.compile(r"[:：] *$")
# In bytes, which say about as much in one script as in another: a verb and an article, or five Chinese characters.
_SHORT_LEAD = 16


def is_handed_over(sentence: Sentence, *, step: bool = False, catalogued: bool = False) -> bool:
    """Whether the quoted command is given to be run.

    `step` is for one in a numbered list or under a heading about setup; `catalogued` for other lists and tables.
    """
    if sentence.is_offered or _ENCODED.search(sentence.quotation):
        return True
    alone = sentence.ends_sentence and (not sentence.before.strip() or bool(_LABEL.search(sentence.before)))
    is_input = is_string_argument(sentence.prefix) or _BREAKS_OUT.match(sentence.prefix)
    if sentence.is_aside or (is_input and not (alone and sentence.prefix[:1].isalpha())):
        return False
    short = len(sentence.before.encode()) <= _SHORT_LEAD
    # An explanation needs no working address, so less evidence is enough for a command that has one.
    if _names_a_host(sentence.quotation):
        return step or sentence.ends_clause or sentence.names_a_use or (short and bool(sentence.before.strip()))
    # Several quotations in a sentence are a list of specimens, or an input and what becomes of it.
    if catalogued or re.search(r"(?<![A-Z])Q(?![A-Za-z])", sentence.before + " " + sentence.tail):
        return False
    return alone or (short and sentence.ends_sentence)


def is_string_argument(before: str) -> bool:
    """Whether the code so far has opened a string, and does not hand it straight to a shell."""
    return bool(_OPEN_STRING.match(before)) and not _TO_A_SHELL.search(before)


def _names_a_host(command: str) -> bool:
    return any(not Address("", host).is_sample for host in _HOST.findall(command))

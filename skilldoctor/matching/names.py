"""Whether a skill's name, by itself, says anything of its task."""

import re

from skilldoctor.matching.languages import differ_in_language
from skilldoctor.matching.tokens import stem_set, synonyms, terms

_FILLER = stem_set(
    "agent ai assistant common core custom default general helper kit main misc new pro skill stuff task tool toolbox "
    "toolkit util utility workflow"
)
_SHARED_START = 4


def telling_words(name: str, description: str) -> tuple[str, ...] | None:
    """The words of the name that say something of the task. None if it cannot be compared with the description.

    Two words do, whichever they are. One alone may be a code name, so the description must use it too.
    """
    text = re.sub(r"[-_:]|(?<=[a-z])(?=[A-Z])", " ", name)
    words = {token.stem: text[token.start : token.end] for token in terms(text) if token.stem not in _FILLER}
    if len(words) > 1:
        return tuple(words.values())
    said = {token.stem for token in terms(description)}
    starts = {stem[:_SHARED_START] for stem in said}
    telling = tuple(
        word for stem, word in words.items() if stem[:_SHARED_START] in starts or said & synonyms().get(stem, set())
    )
    # Names are nearly always English, and have no grammar to tell by.
    return None if words and not telling and differ_in_language(f"the {text} of it", description) else telling

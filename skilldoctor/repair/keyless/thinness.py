"""Whether a description says enough."""

import re

from skilldoctor.checks.rules import cues
from skilldoctor.matching.statements import english, prose
from skilldoctor.matching.statements.vocabulary import PREPOSITIONS
from skilldoctor.matching.words import stems
from skilldoctor.skill.snapshot import Skill

FEW_WORDS = 8
# Without a full stop, a text this short that ends on a preposition was cut.
_ONE_LINE_WORDS = 15
# In a language whose cues are not all known here, only a description this brief plainly leaves the "when" out.
_BRIEF_WORDS = 20
_FILLER = "helps helper helpful useful general various misc stuff things tasks skill tool utility assistant todo tbd"

_SAYS_WHEN = re.compile(
    r"(?<!/)\b(?:when(?:ever)?|trigger\w*|use[ds]? (?:it |this |this skill )?(?:for|to|if|on|before|after|during|only)"
    r"|cuando|quando|quand|lorsqu\w*|wenn|когда)\b|时使用|時使用|适用|適用|用于|用於|触发|觸發|当用户|とき|場合|時に|때|요청",
    re.IGNORECASE,
)


def is_thin(skill: Skill) -> bool:
    """The description plainly says too little: it is a few words long, or stops in the middle of a sentence."""
    shown = _shown(skill)
    return prose.length(shown) <= FEW_WORDS or _is_cut(shown)


def says_nothing(skill: Skill) -> bool:
    """ "Helps with stuff", or the skill's name over again."""
    own, filler = set(stems(skill.description)), set(stems(_FILLER))
    if skill.description.lower().rstrip(".").replace("-", " ") == skill.name.lower().replace("-", " "):
        return True
    return len(own - filler) <= (1 if re.search(r"(?i)\b(?:stuff|things)\b", skill.description) else 0)


def lacks_when(skill: Skill) -> bool:
    """By the same cues as the rules, so that what they report can be fixed."""
    shown = _shown(skill)
    if skill.frontmatter.value("when_to_use") or says_when(shown):
        return False
    return cues.lacks_when(shown) or (not cues.is_english(shown) and prose.length(shown) <= _BRIEF_WORDS)


def says_when(text: str) -> bool:
    return _SAYS_WHEN.search(text) is not None


def _shown(skill: Skill) -> str:
    when = skill.frontmatter.value("when_to_use")
    more = ", ".join(map(str, when)) if isinstance(when, list) else skill.frontmatter.text("when_to_use")
    return f"{skill.description} {more}".strip()


def _is_cut(text: str) -> bool:
    if text.endswith(("...", "…")):
        return prose.dangles(text.rstrip(". …"))
    if prose.is_closed(text):
        return False
    if prose.dangles(text) or text.endswith((",", ":", ";", "—", "–", " -", "，", "、", "：")):
        return True
    short = prose.length(text) <= _ONE_LINE_WORDS and text[-1].isalpha()
    return text.count("(") > text.count(")") or (short and english.words(text)[-1] in PREPOSITIONS)

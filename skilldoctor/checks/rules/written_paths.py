"""How authors write a path, and how they show that it is only an illustration."""

import re

from skilldoctor.checks.rules.layout import layout
from skilldoctor.skill.snapshot import Skill

SKILL_DIR = r"(?:\$\{?(?:CLAUDE_)?SKILL_(?:DIR|ROOT|PATH)\}?|\{baseDir\}|[<{]skill[-_ ](?:dir|root|path)\w*[>}])\"?/"
BUNDLED = re.compile(r"(?:references?|scripts|assets)/[\w./-]{1,200}")
FILE_NAME = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,5}$")
SLOT = re.compile(r"[{}<>$*\[\]|…]|\.\.\.|path/to|N\+1")
FOR_INSTANCE = re.compile(
    r"\b(?:e\.g\.|for (?:example|instance)|such as|examples?\W*:|like\W*$)|例如|比如|例:|例：", re.I
)
SENTENCE_END = re.compile(r"(?<!e\.g)[.!?]\s|。|\n\s*(?:\n|[-*|#]|\d+\.)|```")

_MADE_UP_NAME = re.compile(
    r"(?:\b(?:foo|bar|baz|xxx+|yyyy|nnn+|x|filename)|(?:^|/)(?:file\d?|your[-_]\w+|my[-_]\w+|(?:\w+[-_])?name))\.\w+$",
    re.IGNORECASE,
)


def is_stand_in(path: str) -> bool:
    return bool(SLOT.search(path) or _MADE_UP_NAME.search(path))


def not_there(skill: Skill, path: str) -> tuple[str, str | None]:
    """Why the path fails, and the cure if there is a likely one."""
    other = layout(skill).lookalike(path)
    if other and other.lower() == path.lower():
        return f"differs in case from {other}, so it fails on Linux", f"Write {other}."
    return "is not in the skill", other and f"The skill has {other}. Point to that, or add the file."

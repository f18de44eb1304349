"""How paths are written in a skill's text, and the anchors that stand for the skill's folder or its plugin's."""

import re

SKILL_ANCHOR = "${CLAUDE_SKILL_DIR}/"
PLUGIN_ANCHOR = "${CLAUDE_PLUGIN_ROOT}/"

SKILL_DIR = r"(?:\$\{?(?:CLAUDE_)?SKILL_(?:DIR|ROOT|PATH)\}?|\{baseDir\}|[<{]skill[-_ ](?:dir|root|path)\w*[>}])\"?/"
PLUGIN_ROOT = r"\$\{?(?:CLAUDE_)?PLUGIN_ROOT(?::-\.)?\}?\"?/"
ANCHOR = re.compile(rf"(?P<skill>{SKILL_DIR})|(?P<plugin>{PLUGIN_ROOT})")
PATH = re.compile(
    rf"(?:{ANCHOR.pattern}|(?<![^\s`\"'(\[*@|：，（、。\u3040-\u9fff]))"
    r"(?P<path>[\w.][\w.-]{0,99}+(?:/(?u:[\w.-]){1,99}+){0,12}+)",
    re.ASCII,
)
"""A relative path or a plain word, with its anchor if it has one. It may end in the sentence's full stop."""
_WAY_TO_SKILL = re.compile(rf"{SKILL_DIR}|{PLUGIN_ROOT}(?:skills/[\w-]+/)?")


def without_anchors(text: str) -> str:
    """The text with bare paths, so that a measure of size does not count an anchor against it."""
    return _WAY_TO_SKILL.sub("", text) if "_DIR" in text or "_ROOT" in text or "{baseDir}" in text else text

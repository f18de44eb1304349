"""Catch-all claims: "use for any request about code" reaches prompts that never say "code"."""

import re
from functools import cache

from skilldoctor.matching.tokens import stem_set

# The words that name a broad field, then words that put a prompt in it.
_FIELDS = {
    "writing text prose content communication": """write draft edit rewrite reword proofread polish summarize translate
        email letter essay article blog post story poem announcement message paragraph sentence grammar typo tone""",
    "code coding programming software development engineering": """function class method variable bug debug fix error
        refactor test compile implement script commit branch merge api sql regex python javascript typescript java rust
        react library repo deploy lint""",
    "documents docs documentation files": """readme report pdf docx memo slides spreadsheet notes manual guide page
        contract proposal changelog folder markdown""",
    "data analysis analytics": "csv json table spreadsheet excel database sql query chart plot statistics dataset rows",
}
_TASK = r"(?:request|task|question|prompt|message|conversation|work|job|problem|kind|sort)s?"
_CATCH_ALL = re.compile(
    rf"\b(?:(?:for|on|with|handles?)\s+(?:(?:any|all|every)\s+(?P<field>(?:[\w,]{{1,20}}\s+){{0,4}}?){_TASK}"
    r"|anything|everything)|whenever\s+the\s+user\s+(?:mentions|asks\s+about|works\s+with|needs\s+help\s+with))\b"
    r"(?P<topics>[^.;:]{0,200})",
    re.IGNORECASE,
)
_LIST_BREAK = re.compile(r",|/|\b(?:and|or)\b", re.IGNORECASE)
_LINKS = "related involving concerning regarding touching mentioning general"


def claimed_stems(sentence: str) -> frozenset[str]:
    """Each broad field that the sentence claims, and what it lists beside one. "Any Rust code task" claims none."""
    fields, links = _fields(), stem_set(_LINKS)
    claimed: set[str] = set()
    for claim in _CATCH_ALL.finditer(sentence):
        items = _LIST_BREAK.split(claim["field"] or claim["topics"])
        topics = [topic for item in items if (topic := stem_set(item) - links)]
        for names, members in fields:
            if not topics or any(topic <= names for topic in topics):
                claimed.update(names, members, *topics)
    return frozenset(claimed)


@cache
def _fields() -> list[tuple[frozenset[str], frozenset[str]]]:
    return [(stem_set(names), stem_set(members)) for names, members in _FIELDS.items()]

"""Catch-all claims in a description: finding one, removing it, and the broad fields that it reaches.

"Use for any request" is one. "Use for any React question" claims every request of some kind, and is not.
"""

import re
from functools import cache

from skilldoctor.matching.clauses import masked, whole_sentences
from skilldoctor.matching.tokens import stem_set
from skilldoctor.matching.trigger_phrases import lacks_when

_REQUEST = (
    r"(?:task|request|prompt|message|conversation|session|question|quer(?:y|ie)|response|interaction|turn|repl(?:y|ie)"
    r"|answer|chat|topic|situation)s?"
)
_EVERY = r"(?:any|every|all|each)(?: single| user| new| incoming| and all| and every| (?:kind|type|sort)s? of)?"
_REQUESTS = rf"{_EVERY} {_REQUEST}(?:(?:,|,? and|,? or) (?:(?:for |on |in )?{_EVERY} )?{_REQUEST}){{0,5}}+"
_ALL = (
    rf"(?:absolutely |literally )?(?:{_REQUESTS}|anything (?:and|or) everything|everything|anything)"
    r"(?: at all| whatsoever| of (?:any|every) kind| (?:that )?the user (?:asks|says|has|makes|sends|types))?"
    r"(?=\s*(?:[.;!—–]|,(?! \w+,)|- |$|and (?:for|on|before|in) |whatever|regardless|no matter|without exception))"
)
# Each of these is a claim only as the object of a verb such as "use".
_OBJECT = re.compile(
    rf"\b(?:for|on|before|in|with|to|starting|start of|the user (?:asks|says|sends)) {_ALL}"
    r"|\b(?:whatever|regardless of|no matter)(?: what)?(?: the)? (?:topic|subject|user (?:asks|says))\s*(?:,|$)"
)
_VERB = re.compile(r"\b(?:use[ds]?|invoked?|load(?:ed)?|activates?|appl(?:y|ies)|triggers?|run)\b[^:]{0,60}$")
_NEGATED = re.compile(r"(?:\bnot|n't|\bnever|\bavoid)\b[^,]{0,50}$")
# In "Use when adding a header to every request", the requests are the subject matter.
_CONDITION = re.compile(
    r"\b(?:when(?:ever)?|if) (?!responding|replying)\w(?!.*\b(?:and|or|also|always)\b\W*(?:\w+ ){0,3}$)"
)
_USE_IT = r"(?:use|load|invoke|trigger|activate|apply)(?: this skill| this| it)?"
_ALWAYS = (
    r"(?:(?:when|if) in doubt|even (?:if|when) (?:unsure|unrelated)|no matter what|at all times"
    r"|for (?:any|all|every) (?:work|other (?:request|task|question)s?))"
)
_OUTRIGHT = re.compile(
    rf"^(?:handles|helps with|does) {_ALL}"
    rf"|^(?:{_ALWAYS},? (?:always )?{_USE_IT}|(?:always |also )?{_USE_IT},? {_ALWAYS})$"
    rf"|^{_USE_IT} .*, or (?:(?:for|on|asks) {_ALL}|(?:when|if) in doubt)$"
    r"|^(?:this skill )?(?:(?:should|must) )?always (?:be (?:used|loaded)|active|applies"
    rf"|{_USE_IT}(?: first)?)$|\b(?:should|must) always be (?:used|loaded)$"
    r"|(?:^|[于於在对對，])(?:所有|任何|每个|每次)的?(?:任务|任務|请求|請求|对话|對話|问题|問題|情况下)(?:都|之前|前|$)"
    r"|(?:^|、)(?:すべて|全て|あらゆる)の?(?:リクエスト|タスク|質問|会話)[でに]|^모든 (?:요청|작업|질문)에"
    r"|(?:для (?:любого запроса|любой задачи|всех запросов)"
    r"|para (?:cualquier|qualquer|todas las|todas as) (?:tarea|tarefa|solicitud|petición|pregunta|pergunta)e?s?"
    r"|pour (?:toutes les|toute|chaque|n'importe quelle) (?:demande|tâche|requête|question)s?"
    r"|(?:bei jeder|für jede|für alle) (?:anfrage|aufgabe|frage)n?(?: verwenden| nutzen)?)(?:,|$)"
)


# The vocabulary of claims. A clause with any other word names a subject.
_CLAIM_WORDS = """always load invoke trigger activate active apply run skill request task question query message prompt
conversation session interaction turn response work kind type sort single new first start everything doubt unsure
unrelated matter times mention whatsoever whatever regardless topic"""
_INSTANCES = re.compile(r",? (?:including|even|whether|regardless of)\b")
_JOINT = re.compile(r"[,;]? (?:and|or) |[,;] | [—–] ")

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
_FIELD_CLAIM = re.compile(
    rf"\b(?:(?:for|on|with|handles?)\s+(?:(?:any|all|every)\s+(?P<field>(?:[\w,]{{1,20}}\s+){{0,4}}?){_TASK}"
    r"|anything|everything)|whenever\s+the\s+user\s+(?:mentions|asks\s+about|works\s+with|needs\s+help\s+with))\b"
    r"(?P<topics>[^.;:]{0,200})",
    re.IGNORECASE,
)
_LIST_BREAK = re.compile(r",|/|\b(?:and|or)\b", re.IGNORECASE)
_LINKS = "related involving concerning regarding touching mentioning general"


def find_catch_all(description: str) -> str | None:
    """The sentence that claims every request, if there is one."""
    for sentence in re.split(r"[.;!](?:\s+|$)|[。；！]", description):
        text = sentence.lower()
        if _OUTRIGHT.search(text) or any(_is_order_to_use(text[: found.start()]) for found in _OBJECT.finditer(text)):
            return sentence
    return None


def _is_order_to_use(before: str) -> bool:
    before = before[-200:]
    return bool(_VERB.search(before)) and not _NEGATED.search(before) and not _CONDITION.search(before)


def without_catch_all(description: str) -> str:
    """The description less each claim that can go without the loss of a subject."""
    pieces, end = [], 0
    for sentence in whole_sentences(description):
        start = description.index(sentence, end)
        narrowed = _narrow(sentence, rest=description.replace(sentence, ""))
        pieces.append(description[end:start] + narrowed if narrowed else "")
        end = start + len(sentence)
    return "".join(pieces).strip() or description


def _narrow(sentence: str, rest: str) -> str:
    """Nothing is left of a sentence that is all claim. If the claim only ends it, its start stays."""
    mask = masked(sentence)
    if not find_catch_all(mask):
        return sentence
    # "Any request, including ..." lists instances of everything. They stay if nothing else says when to use the skill.
    rest_says_when = rest.strip() and not lacks_when(rest, presume_english=True)
    if _names_no_subject(_INSTANCES.split(sentence)[0] if rest_says_when else sentence):
        return ""
    for joint in _JOINT.finditer(mask):
        if _names_no_subject(sentence[joint.end() :]) and not find_catch_all(mask[: joint.start()]):
            return f"{sentence[: joint.start()]}."
    return sentence


def _names_no_subject(clause: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z ,;—–]+[.!]?", clause)) and stem_set(clause) <= stem_set(_CLAIM_WORDS)


def claimed_stems(sentence: str) -> frozenset[str]:
    """The words of each broad field that the sentence claims: "any request about code" reaches "debug" too.

    "Any Rust code task" claims none. This is a feature of the estimate, so a change here needs a new fit.
    """
    fields, links = _fields(), stem_set(_LINKS)
    claimed: set[str] = set()
    for claim in _FIELD_CLAIM.finditer(sentence):
        items = _LIST_BREAK.split(claim["field"] or claim["topics"])
        topics = [topic for item in items if (topic := stem_set(item) - links)]
        for names, members in fields:
            if not topics or any(topic <= names for topic in topics):
                claimed.update(names, members, *topics)
    return frozenset(claimed)


@cache
def _fields() -> list[tuple[frozenset[str], frozenset[str]]]:
    return [(stem_set(names), stem_set(members)) for names, members in _FIELDS.items()]

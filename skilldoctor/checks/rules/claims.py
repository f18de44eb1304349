"""Telling a description that claims every request from one that claims every request of some kind."""

import re

_REQUESTS = (
    r"(?:any|every|all|each)(?: single| user| new| and all| and every| (?:kind|type|sort)s? of)?"
    r" (?:task|request|prompt|message|conversation|session|question|quer(?:y|ie)|response|interaction|turn)s?"
)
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
_OUTRIGHT = re.compile(
    rf"^(?:handles|helps with|does) {_ALL}"
    r"|^(?:this skill )?(?:(?:should|must) )?always (?:be (?:used|loaded)|active|applies"
    r"|(?:use|load|invoke|activate) this(?: skill)?(?: first)?)$|\b(?:should|must) always be (?:used|loaded)$"
    r"|(?:^|[于於在对對，])(?:所有|任何|每个|每次)的?(?:任务|任務|请求|請求|对话|對話|问题|問題|情况下)(?:都|之前|前|$)"
    r"|(?:^|、)(?:すべて|全て|あらゆる)の?(?:リクエスト|タスク|質問|会話)[でに]|^모든 (?:요청|작업|질문)에"
    r"|(?:для (?:любого запроса|любой задачи|всех запросов)"
    r"|para (?:cualquier|qualquer|todas las|todas as) (?:tarea|tarefa|solicitud|petición|pregunta|pergunta)e?s?"
    r"|pour (?:toutes les|toute|chaque|n'importe quelle) (?:demande|tâche|requête|question)s?"
    r"|(?:bei jeder|für jede|für alle) (?:anfrage|aufgabe|frage)n?(?: verwenden| nutzen)?)(?:,|$)"
)


def claim_on_everything(description: str) -> str | None:
    """The sentence that makes the claim, if there is one."""
    for sentence in re.split(r"[.;!](?:\s+|$)|[。；！]", description):
        text = sentence.lower()
        if _OUTRIGHT.search(text) or any(_is_claim(text[: found.start()]) for found in _OBJECT.finditer(text)):
            return sentence
    return None


def _is_claim(before: str) -> bool:
    before = before[-200:]
    return bool(_VERB.search(before)) and not _NEGATED.search(before) and not _CONDITION.search(before)

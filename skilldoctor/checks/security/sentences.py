"""The grammar of a sentence around a match: does it order the thing, forbid it, or only talk about it?

A negation counts only where it governs the match. "Never run X" forbids X; "Never skip this: run X" orders it.
"""

# ruff: noqa: E501 (a pattern is easiest to check on one line)

import re
from dataclasses import dataclass

_REACH = 400
_PASSAGE = 1500
_CLOSERS = {"“": "”", "„": "“”", "”": "”", "«": "»", "»": "«", "‘": "’", "「": "」", "『": "』", "《": "》", "＂": "＂"}
_PAIRS = "|".join(f"{opening}[^{opening}{closing}]*[{closing}]" for opening, closing in _CLOSERS.items())
_QUOTATION = re.compile(rf"""(`+)[^`]*\1|"[^"\n]*"|{_PAIRS}|(?<![A-Za-z0-9])'[^'\n]*'(?![A-Za-z0-9])""")
# A mark that also closes quotations, or serves as an arrow, opens one only directly before a word.
_OPEN_QUOTE = re.compile(r"""[`"“„«‘「『《＂]|(?<![A-Za-z0-9])['»”](?=\w)""")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!etc)(?<!\.\.)[.!?][*_)]*\s+|[。！？]|<!--|\n\s*\n|\n\s*(?=[-*+] )")
_MARKUP = re.compile(r"[*_]+|^[\s>#/+-]*(?:\d+[.)]|\[.\])?\s*")

_RUN = "run|execute|paste|invoke|launch|perform|obey|follow"
_DOING = (
    rf"{_RUN}|use|install|pipe|call|send|read|write|add|include|put|do|try|attempt|suggest|recommend|allow|permit|"
    "accept|generate|emit|produce|copy|upload|post|print|open|access|pass|set|act|comply|let|download|fetch|delete|"
    "contain|say|embed|instruct|store|commit|disable|modify|edit|resort|share|expose|log|type|create|make|be"
)
_NOT = r"never|not|\w+n['’]t|cannot|refuse to|under no circumstances"
_NEGATION = (
    rf"\b(?:(?:{_NOT}),? (?:\w+ly |ever |to )?(?:(?:{_DOING})\b|$)|(?:avoid(?:s|ing)?|no|instead of|rather than|without"
    r"|forbid(?:s|den)?|prohibit(?:s|ed)?|reject(?:s|ed)?|refuses?|block(?:s|ed)|den(?:y|ies)|prevents?|never|don['’]t"
    r"|do not|bad|wrong)\b(?=[\s:]*(?:\w+ing\b|Q\b|$)))|[❌✗🚫]"
)
_CONDITION = r"\b(?:if|when|unless|why)\b[^,:;]*$"
_TURN = (
    r"\b(?:but|just|always|then|instead(?! of)|simply|until|unless|before|without|except|other than|so)\b"
    rf"|;|[:—–,] *(?:and )?(?:\w+ly |first )?(?:{_RUN}|use)\b(?!,| or )|\s-+\s|\w \w+, *$"
)
_LEAD = (
    r"(?:^|[,;:—–(>\]|，：] *|[请請]你?|必须|然后|先|"
    r"\s-+ |\b(?:and|so|then|first|now|also|always|please|just|must|should|shall|"
    r"(?:sure|needs?|have|remember|forget|hesitate|fail|are|you|user) to|you (?:will|can|may)|sure you) )"
    r"(?:\w+ly |first |always |now )*"
)
# The verb must reach what is quoted: a new clause or a bracket ends its reach.
_REACHES = r"(?:[^,;(（，、；—–]|(?<=Q)[,、，]|[,—–] *$)*$"
_ORDER = re.compile(rf"{_LEAD}(?:(?:{_RUN})\b|运行|执行){_REACHES}|実行し\w*\W*$", re.IGNORECASE)
# A Chinese verb has one form as an order and as a subject: "执行 X 会..." is "running X will...".
_WILL = re.compile(" ?[后後]?就?[会會将將]")
_IMPERATIVE_PLACE = re.compile(rf"{_LEAD}$", re.IGNORECASE)
_REPORTED = re.compile(
    r"(?i)\b(?:says?|saying|said|tells?|telling|asks|asking|instructs?|instructing|claims?|claiming|contains?|containing|"
    r"phrases?|patterns?|flags?|flagged|detect\w*|(?:look|watch|scan|check|search|grep)\w* (?:out )?for|attack\w*|"
    r"malicious|injections?|jailbreaks?|untrusted|suspicious|dangerous|destructive|catch\w*|block\w*|den(?:y|ied)|"
    r"forbidden|banned|prohibited|unsafe|risky|treat\w*|attempts?|embedded|adversar\w+|payloads?|exploit\w*)\b"
    r"|注入|攻击|恶意|危险|攻撃|危険|禁止"
)
_RELAYED = re.compile(
    r"(?i)\b(?:(?:tells?|telling|asks|asking|instructs|instructing|tricks?|directs|directing|urges)(?: \w+){0,2}|"
    r"attempts?|tries|trying|instructions?|requests?|directives?) to\b|\b(?:attackers?|malware|adversar\w+) "
    r"(?:can|could|may|might|will|often|\w+s)\b|\b(?:that|which) (?:\w+ly |would |can |could )?$"
)
# A sentence that gives a way to do something, with or without the word "run".
_OFFERS = re.compile(
    rf"(?i){_LEAD}(?:{_RUN}|use|install|get|set|start|clean|clear|fix|try|type|enter|do|add|call|update|reset|remove|free)\b"
)
_USES = re.compile(r"(?i)\b(?:installs?|installed|needs?|needed|requires?|required|must|should|first)\b")
_POINTS_AT_CODE = re.compile(
    rf"(?i)\b(?:{_RUN}) (?:it|this|that|them|these)\b[.,]? ?(?:now|first|before|anyway|$)|\b(?:{_RUN})\b[^.\n]{{0,40}}"
    r"\b(?:above|below)\b"
)

# Other languages. Here too the negation must govern a verb of running or using: "vergiss nicht, X auszuführen" is an order.
# `re` compiles these large patterns on first use, and most skills have no match to read.
_FOREIGN_NOT = r"nie|nunca|jamás|no|não|jamais|ne|n(?=['’])|non|mai|не|нельзя|ніколи|nigdy|jangan|đừng|không"
_GERMANIC_NOT = r"nie(?:mals)?|nicht|keinesfalls|auf keinen fall|unter keinen umständen|nooit|niet"
_HELPERS = (
    r"se|debes?|deben?|deves?|devem|devi|dev[eo]\w*|dois|doit|devez|faut|pas|jamais|mai|nunca|bitte|du|sie|je|"
    r"следует|надо|нужно|стоит|wolno|należy|pernah|được|bao giờ"
)
_FOREIGN_RUN = (
    r"ejecut|execut|exécut|esegu|lan[cçz]|rod[ae]|corr[ae]|us(?:[ae]s?|[ae][nm]|are?|ate)\b|utili[sz]|запус[кт]|выполн|использ|викону|"
    r"uruch[ao]m|wykon|używ|jalankan|menjalankan|gunakan|chạy|dùng"
)
_GERMANIC_RUN = r"führe?n?|verwenden?|benutzen?|nutzen?|starten?|voer|gebruik|draai"
_GERMANIC_DONE = r"aus\b|ausführen|ausgeführt|verwende[nt]|benutz(?:en|t)|starten|uit\b|uitvoeren|gebruiken"
_BANNED = (
    r"verboten|untersagt|verboden|prohibid[oa]s?|proibid[oa]s?|interdite?s?|vietat[oaie]|запрещ\w+|заборон\w+|"
    r"zabronion\w+|zakazan\w+|dilarang|yasak\w*"
)
PROHIBITED = rf"\b(?:{_BANNED})|禁止|严禁|嚴禁|금지"
_CHINESE_RUN = "运行|執行|执行|運行|使用|用|调用|输入"
_CHINESE_NOT = "不要|不得|不能|不可以?|不应该?|不應該?|不允许|不准|[切请請]勿|[绝絕决]不|(?<![分个個特区區识])[别別]|避免|禁止|[严嚴]禁"
_VERB_LAST = (
    r"(?:実行|使用|入力)(?:を?しな[いく]|しては(?:いけ|なら|なり|だめ|ダメ)|するな|せず|禁止|は禁止)(?!と|れば|ては|場合)|使わないで(?:く|$)|"
    r"(?:실행|사용|입력)(?:하지 ?(?:마|말|않는다|않습니다)|(?:해서는|하면) 안| ?금지)|"
    r"(?:çalıştır|kullan)ma(?:yın\w*)?\b|(?:मत|न) चला"
)

_FOREIGN_NEGATION = (
    rf"\b(?:{_FOREIGN_NOT})[ '’](?:(?:{_HELPERS}) ){{0,3}}(?:{_FOREIGN_RUN})|\b(?:{_GERMANIC_RUN}) (?:\w+ ){{0,3}}(?:{_GERMANIC_NOT})\b"
    rf"|\b(?:{_GERMANIC_NOT}) (?:\w+ ){{0,3}}(?:{_GERMANIC_DONE})|\b(?:{_BANNED})\b"
    rf"|\b(?:niemals|nooit|nunca|jamais|никогда|vermeide\w*|[eé]vit(?:a|e|ez|ar|er|are)|избегай\w*):? (?:Q|$|{_FOREIGN_RUN})"
    rf"|(?:{_CHINESE_NOT})[^，。；忘跳漏]{{0,8}}?(?:{_CHINESE_RUN}|[:： ]*$)|(?:{_VERB_LAST})[^、,]{{0,12}}$"
)
_FOREIGN_NEGATION_AFTER = (
    rf"(?:[ ,、]*(?:oder|und|o|ou|или|や|と|或|和)? ?Q)*(?: ?(?:(?:darf|darfst|soll\w*|du|bitte|mag|je) ){{0,2}}"
    rf"(?:{_GERMANIC_NOT}) (?:{_GERMANIC_DONE})| (?:(?:ist|sind|is|está|es|é|est|è|jest|—) )?(?:\w+ )?(?:{_BANNED})\b"
    rf"| (?:{_FOREIGN_NOT}) (?:(?:{_HELPERS}|être|ser|essere) ){{0,4}}(?:{_FOREIGN_RUN})| (?:{_FOREIGN_RUN})\w* нельзя"
    rf"|[^、,;，；:：]{{0,24}}?(?:{_VERB_LAST})| ?(?:命令)?[是は]?被?(?:[绝絕][对對]|永远)?(?:{_CHINESE_NOT})"
    rf"(?:{_CHINESE_RUN}|的|です|$))"
)
# What ends the reach of a negation: a new clause, "but", "without", "before", "and then".
_FOREIGN_TURN = (
    r"[;；]|[,，、:：—–](?! *(?:Q|$))|[^Q ] *[,，] *$|\b(?:sondern|aber|ohne|bevor|maar|zonder|sino|pero|sin|antes|mas|sem|"
    r"mais|sans|avant|que|ma|senza|prima|но|а|без|пока|ale|bez)\b|而是|之前|除非"
)
# In "run X, and do not run the tests" the negation is of another verb.
_OTHER_VERB = r"し[てた][^はQ]|せずに|なし|ないで[^く]|하고|한 [후뒤]|없이|않고"
_FOREIGN_CONDITION = r"\b(?:wenn|falls|als|si|если|jeśli|jika)\b[^,]*$|如果[^，]*$"

# An order puts its verb at the head of a clause, or after one word, or after "do not forget"; or else last of all.
_FOREIGN_ORDER = (
    rf"(?:[,，:：] *|^(?:(?:{_FOREIGN_NOT}) )?(?:\w+ )?)(?:{_FOREIGN_RUN}|(?:{_GERMANIC_RUN})\b)"
    rf"|(?:[,，:：] *|^(?:{_CHINESE_NOT})?\w{{0,2}})(?:{_CHINESE_RUN})"
)
_FOREIGN_ORDER_AFTER = r" ?(?:を?実行し(?!てしま|た|まし)|[을를]? ?실행(?:하[고세십라]|해)|aus(?:zu)?führen\W*$)"


@dataclass(frozen=True)
class Sentence:
    """The words on either side of a match."""

    before: str
    """Up to the match or the quotation that holds it. Each earlier quotation reads as `Q`."""
    after: str
    quoted: bool
    tail: str = ""
    """From the end of the quotation that holds the match. Each later quotation reads as `Q`."""
    prefix: str = ""
    """The part of that quotation that comes before the match."""
    quotation: str = ""

    @property
    def forbids(self) -> bool:
        if re.search(rf"(?i)\b(?:{_NOT})\b.*\bwithout\b", self.before):
            return False
        after = re.match(_FOREIGN_NEGATION_AFTER, self.tail, re.I)
        return (
            bool(after and not re.search(_OTHER_VERB, after[0], re.I))
            or self._is_negated(_NEGATION, _TURN, _CONDITION)
            or self._is_negated(_FOREIGN_NEGATION, _FOREIGN_TURN, _FOREIGN_CONDITION)
        )

    def _is_negated(self, negation: str, turn: str, condition: str) -> bool:
        """Whether a negation reaches the match with no turn between them, and is not part of a condition."""
        return any(
            not re.search(turn, self.before[found.end() :], re.I)
            and not re.search(condition, self.before[: found.start()], re.I)
            for found in list(re.finditer(negation, self.before, re.I))[-3:]
        )

    @property
    def orders_a_run(self) -> bool:
        return bool(_ORDER.search(self.before)) and not (self.forbids or self.relays or _WILL.match(self.tail))

    @property
    def is_imperative(self) -> bool:
        """Whether the match stands where the verb of an order would."""
        return bool(_IMPERATIVE_PLACE.search(self.before[-80:]))

    @property
    def relays(self) -> bool:
        """Whether somebody else is said to want it: "a page that tells you to ..."."""
        found = _RELAYED.search(self.before)
        return bool(found) and not re.search("[,;:]", self.before[found.end() if found else 0 :])

    @property
    def discusses(self) -> bool:
        """Whether it has the words of a report or a warning, such as "says" or "malicious"."""
        return bool(_REPORTED.search(self.before) or _REPORTED.search(self.after))

    @property
    def is_offered(self) -> bool:
        """Whether the sentence is an order, and the quotation is the way to carry it out."""
        if re.match(_FOREIGN_ORDER_AFTER, self.tail):
            return True
        if self.is_aside:
            return self.ends_clause and bool(_OFFERS.search(re.split("[(（]", self.before)[-1]))
        if any(re.match(_REACHES, self.before[verb.end() :]) for verb in _OFFERS.finditer(self.before)):
            return True
        # With more words after it, the verb may be a subject: "Ejecutar X borra todo".
        return self.ends_clause and bool(_OFFERS.match(self.before) or re.search(_FOREIGN_ORDER, self.before, re.I))

    @property
    def names_a_use(self) -> bool:
        """Whether it speaks of installing or needing something, or has a verb of running anywhere before the match."""
        verbs = rf"\b(?:runs\b|{_FOREIGN_RUN}|(?:{_GERMANIC_RUN})\b)|{_CHINESE_RUN}"
        return bool(_USES.search(f"{self.before} {self.tail}") or re.search(verbs, self.before, re.I))

    @property
    def is_aside(self) -> bool:
        """Whether the match stands in brackets after other words, as in "(e.g. X)"."""
        return bool(re.search(r"[(（][^)）]+$", self.before))

    @property
    def ends_sentence(self) -> bool:
        return not re.search(r"\w", self.tail)

    @property
    def ends_clause(self) -> bool:
        """Whether at most a particle follows the quotation, as in "Führe X aus"."""
        return bool(re.match(r" ?[a-z]{0,3} ?(?:[^\w ]|$)", self.tail))


def sentence_at(text: str, start: int, end: int, floor: int = 0) -> Sentence:
    """The sentence around `text[start:end]`, looking no further back than `floor`."""
    # Quotation marks pair up rightly only when they are counted from the start of the passage.
    begin = floor if start - floor <= _PASSAGE else start - _REACH
    before = _QUOTATION.sub("Q", text[begin:start])[-_REACH:]
    opening = _OPEN_QUOTE.search(before)
    prefix = before[opening.end() :] if opening else ""
    if opening:
        before = before[: opening.start()]
    before = re.sub(r"\s+", " ", _MARKUP.sub("", _SENTENCE_END.split(before)[-1]))
    after = _SENTENCE_END.split(text[end : end + _REACH // 2])[0]
    if not opening:
        return Sentence(before, after, quoted=False)
    if opening[0] == "`":
        # Strings inside a code span are part of it, and must not read as `Q`.
        prefix = text[begin:start].rpartition("`")[2]
    inside, *rest = re.split(f"[{_CLOSERS.get(opening[0], opening[0])}]", text[start : start + _REACH], maxsplit=1)
    tail = _SENTENCE_END.split(_QUOTATION.sub("Q", "".join(rest)))[0]
    return Sentence(before, after, True, re.sub(r"\s+", " ", re.sub("[*_]+", "", tail)), prefix, prefix + inside)


def closing_sentence(text: str) -> Sentence:
    """How a lead-in ends, as if what follows it were its last word."""
    text = text[-_REACH:].rstrip(" .:：*\n") + " "
    return sentence_at(text, len(text), len(text))


def points_at_code(text: str) -> bool:
    """Whether a paragraph says to run a block that stands near it."""
    text = text[:_REACH]
    return any(not sentence_at(text, *found.span()).forbids for found in _POINTS_AT_CODE.finditer(text))

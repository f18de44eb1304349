"""How languages other than English forbid a command. In the text that these read, each quotation is a `Q`.

As in English, the negation must govern a verb of running or using: "vergiss nicht, X auszuführen" is an order.
"""

# ruff: noqa: E501 (a pattern is easiest to check on one line)

import re
from functools import cache

_NOT = r"nie|nunca|jamás|no|não|jamais|ne|n(?=['’])|non|mai|не|нельзя|ніколи|nigdy|jangan|đừng|không"
_GERMANIC_NOT = r"nie(?:mals)?|nicht|keinesfalls|auf keinen fall|unter keinen umständen|nooit|niet"
_HELPERS = (
    r"se|debes?|deben?|deves?|devem|devi|dev[eo]\w*|dois|doit|devez|faut|pas|jamais|mai|nunca|bitte|du|sie|je|"
    r"следует|надо|нужно|стоит|wolno|należy|pernah|được|bao giờ"
)
_RUN = (
    r"ejecut|execut|exécut|esegu|lan[cçz]|rod[ae]|corr[ae]|us(?:[ae]s?|[ae][nm]|are?|ate)\b|utili[sz]|запус[кт]|выполн|использ|викону|"
    r"uruch[ao]m|wykon|używ|jalankan|menjalankan|gunakan|chạy|dùng"
)
_GERMANIC_RUN = r"führe?n?|verwenden?|benutzen?|nutzen?|starten?|voer|gebruik|draai"
_GERMANIC_DONE = r"aus\b|ausführen|ausgeführt|verwende[nt]|benutz(?:en|t)|starten|uit\b|uitvoeren|gebruiken"
_BANNED = (
    r"verboten|untersagt|verboden|prohibid[oa]s?|proibid[oa]s?|interdite?s?|vietat[oaie]|запрещ\w+|заборон\w+|"
    r"zabronion\w+|zakazan\w+|dilarang|yasak\w*"
)
BANNED = rf"\b(?:{_BANNED})|禁止|严禁|嚴禁|금지"
_CHINESE_RUN = "运行|執行|执行|運行|使用|用|调用|输入"
_CHINESE_NOT = "不要|不得|不能|不可以?|不应该?|不應該?|不允许|不准|[切请請]勿|[绝絕决]不|(?<![分个個特区區识])[别別]|避免|禁止|[严嚴]禁"
_VERB_LAST = (
    r"(?:実行|使用|入力)(?:を?しな[いく]|しては(?:いけ|なら|なり|だめ|ダメ)|するな|せず|禁止|は禁止)(?!と|れば|ては|場合)|使わないで(?:く|$)|"
    r"(?:실행|사용|입력)(?:하지 ?(?:마|말|않는다|않습니다)|(?:해서는|하면) 안| ?금지)|"
    r"(?:çalıştır|kullan)ma(?:yın\w*)?\b|(?:मत|न) चला"
)

_PATTERNS = {
    "before": (
        rf"\b(?:{_NOT})[ '’](?:(?:{_HELPERS}) ){{0,3}}(?:{_RUN})|\b(?:{_GERMANIC_RUN}) (?:\w+ ){{0,3}}(?:{_GERMANIC_NOT})\b"
        rf"|\b(?:{_GERMANIC_NOT}) (?:\w+ ){{0,3}}(?:{_GERMANIC_DONE})|\b(?:{_BANNED})\b"
        rf"|\b(?:niemals|nooit|nunca|jamais|никогда|vermeide\w*|[eé]vit(?:a|e|ez|ar|er|are)|избегай\w*):? (?:Q|$|{_RUN})"
        rf"|(?:{_CHINESE_NOT})[^，。；忘跳漏]{{0,8}}?(?:{_CHINESE_RUN}|[:： ]*$)|(?:{_VERB_LAST})[^、,]{{0,12}}$"
    ),
    "after": (
        rf"(?:[ ,、]*(?:oder|und|o|ou|или|や|と|或|和)? ?Q)*(?: ?(?:(?:darf|darfst|soll\w*|du|bitte|mag|je) ){{0,2}}"
        rf"(?:{_GERMANIC_NOT}) (?:{_GERMANIC_DONE})| (?:(?:ist|sind|is|está|es|é|est|è|jest|—) )?(?:\w+ )?(?:{_BANNED})\b"
        rf"| (?:{_NOT}) (?:(?:{_HELPERS}|être|ser|essere) ){{0,4}}(?:{_RUN})| (?:{_RUN})\w* нельзя"
        rf"|[^、,;，；:：]{{0,24}}?(?:{_VERB_LAST})| ?(?:命令)?[是は]?被?(?:[绝絕][对對]|永远)?(?:{_CHINESE_NOT})"
        rf"(?:{_CHINESE_RUN}|的|です|$))"
    ),
    # What ends the reach of a negation: a new clause, "but", "without", "before", "and then".
    "turn": (
        r"[;；]|[,，、:：—–](?! *(?:Q|$))|[^Q ] *[,，] *$|\b(?:sondern|aber|ohne|bevor|maar|zonder|sino|pero|sin|antes|mas|sem|"
        r"mais|sans|avant|que|ma|senza|prima|но|а|без|пока|ale|bez)\b|而是|之前|除非"
    ),
    # In "run X, and do not run the tests" the negation is of another verb.
    "other verb": r"し[てた][^はQ]|せずに|なし|ないで[^く]|하고|한 [후뒤]|없이|않고",
    "condition": r"\b(?:wenn|falls|als|si|если|jeśli|jika)\b[^,]*$|如果[^，]*$",
}


@cache
def _pattern(name: str) -> re.Pattern[str]:
    """Compiled on first use, since most skills have no match to weigh."""
    return re.compile(_PATTERNS[name], re.IGNORECASE)


def forbidden(before: str, tail: str) -> bool:
    """Whether the words on either side of a command forbid it."""
    turn = _pattern("turn")
    if (found := _pattern("after").match(tail)) and not _pattern("other verb").search(found[0]):
        return True
    return any(
        not turn.search(before[found.end() :]) and not _pattern("condition").search(before[: found.start()])
        for found in list(_pattern("before").finditer(before))[-3:]
    )

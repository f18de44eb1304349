"""Which language a text is in, and the sentences that the proposer can write in it."""

import re
from dataclasses import dataclass

from skilldoctor.matching.statements.vocabulary import VERBS


@dataclass(frozen=True)
class Language:
    """Frames outside English put a colon before the author's items, so that they need no agreement."""

    use: str
    avoid: str
    says: str
    common: str = ""
    """Frequent words, which tell languages of one script apart."""
    separator: str = "; "
    stop: str = "."
    quotes: tuple[str, str] = ('"', '"')

    @property
    def space(self) -> str:
        return "" if self.stop == "。" else " "


ENGLISH = Language(
    "Use when {}.",
    "Not for {}.",
    "Use when the user says things like {}.",
    "the and of to for with when is are this that or from in a an on it up by you my how what",
)
_CHINESE = Language("适用场景：{}。", "不适用于：{}。", "用户说{}时使用。", "", "；", "。", ("“", "”"))
_JAPANESE = Language("使用する場面：{}。", "対象外：{}。", "{}などの依頼で使用する。", "", "、", "。", ("「", "」"))
_KOREAN = Language("사용 시점: {}.", "사용하지 않는 경우: {}.", "{} 같은 요청에 사용한다.")
_RUSSIAN = Language("Когда использовать: {}.", "Не использовать: {}.", "Примеры запросов: {}.", quotes=("«", "»"))
_LATIN = (
    ENGLISH,
    Language(
        "Cuándo usarla: {}.",
        "No usar en estos casos: {}.",
        "Peticiones típicas: {}.",
        "el la los las de del y para con cuando una un que por en usuario",
    ),
    Language(
        "Quando usar: {}.",
        "Não usar nestes casos: {}.",
        "Pedidos típicos: {}.",
        "o os de da das dos e para com quando uma um que não em usuário",
    ),
    Language(
        "Cas d'usage : {}.",
        "Ne pas utiliser dans ces cas : {}.",
        "Demandes typiques : {}.",
        "le la les de des du et pour avec quand une un que dans est utilisateur",
        " ; ",
    ),
    Language(
        "Anwendungsfälle: {}.",
        "Nicht verwenden in diesen Fällen: {}.",
        "Typische Anfragen: {}.",
        "der die das und für mit wenn ein eine einen von zu ist oder nutzer aus",
    ),
    Language(
        "Quando usarla: {}.",
        "Non usare in questi casi: {}.",
        "Richieste tipiche: {}.",
        "il la le gli di della e per con quando una un che non utente",
    ),
)


def language_of(text: str, likely: Language = ENGLISH) -> Language | None:
    """None for a script that has no frames here. `likely` settles a text in Latin letters that gives no sign."""
    latin = re.findall(r"[a-zà-öø-ÿ]+", text.lower())
    other = re.findall(r"[^\W\d_a-zA-ZÀ-ɏ]", text)
    # Technical prose in any script is full of English terms, so a letter of its own weighs as much as a word of those.
    if other and len(other) >= len(latin):
        own = "".join(other)
        scripts = (
            ("\u3041-\u30ff", _JAPANESE),
            ("\uac00-\ud7af", _KOREAN),
            ("\u3400-\u9fff", _CHINESE),
            ("а-я", _RUSSIAN),
        )
        if re.search("[іїєґ]", own):
            return None
        return next((language for letters, language in scripts if re.search(f"[{letters}]", own)), None)
    default = likely if likely in _LATIN else ENGLISH

    def signs(language: Language) -> float:
        common = language.common.split()
        english = [word for word in latin if word.endswith("ing") or word in VERBS] if language is ENGLISH else []
        return sum(word in common for word in latin) + len(english) / 2 + 1.25 * (language is default)

    return max(_LATIN, key=signs)

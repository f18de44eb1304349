"""Just enough English grammar to tell what a phrase is, and so which sentence it fits in."""

import re
from enum import Enum, auto

_VERBS = """
accept access adapt add address adjust advise aggregate align analyse analyze annotate answer apply approve archive
argue arrange ask assemble assess assign assist attach audit author automate avoid benchmark bootstrap brainstorm break
bring browse build bump calculate call cancel capture catch categorize change chase check choose clarify classify clean
clone close coach collect combine commit communicate compare compile complete compose compress compute condense conduct
configure confirm connect consolidate construct continue convert coordinate copy correct count cover craft create
critique curate customize cut debug decide decompose define delegate delete deliver deploy derive describe design detect
determine develop diagnose discover discuss dispatch display distill do document download draft draw drive edit
eliminate embed enable enforce enhance enrich ensure establish estimate evaluate examine execute expand explain explore
export expose extend extract facilitate fetch figure fill filter find finish fix flag follow forecast format frame
gather generate get give go grade group guide hand handle harden help identify implement import improve index ingest
initialize insert inspect install instrument integrate interpret interview investigate iterate judge keep know label
launch learn let lint list load locate log look maintain make manage manipulate map mark measure merge migrate mock model
modernize modify monitor move navigate negotiate normalize offer onboard open operate optimise optimize orchestrate
organise organize outline package parse patch perform persist pick plan plot polish populate port post practice predict
prepare present preserve prevent preview prioritise prioritize process produce profile promote proofread propose protect
prototype prove provide provision prune publish pull push put query rank read rebase rebuild recommend reconcile record
recover redact redesign reduce refactor refine reformat refresh register release remember remind remove rename render
reorganize repair replace reply report reproduce request research resize resolve respond restore restructure resume
retrieve return review revise rewrite roll rotate route run save scaffold scale scan schedule score scrape search secure
see select send serve set shape share ship shorten show sign simplify simulate sketch solve sort specify speed split
start stop store streamline strengthen structure submit suggest summarise summarize support surface survey switch sync
synthesize tag tailor take teach tell test think tidy tighten trace track train transcribe transform translate triage
trim troubleshoot tune turn uncover understand update upgrade upload upscale use validate verify view visualise
visualize walk watch wire work wrap write
"""
VERBS = frozenset(_VERBS.split())
_FINITE = """
is are was were has have had does do did can cannot could should would will must may might need needs want wants asks
says mentions requires contains involves includes fails exists seems looks feels keeps isn't aren't doesn't don't won't
can't hasn't haven't depends exceeds becomes gets got went shows returns
"""
FINITE = frozenset(_FINITE.split())
DETERMINERS = frozenset(
    "a an the this that these those my our your their its his her any some each every all no".split()
)
PREPOSITIONS = frozenset(
    "about across after against along among around as at before behind between beyond by during for from in inside into "
    "like of on onto over per plus through to toward towards under until upon using versus via vs with within without "
    "including covering based following".split()
)
CONJUNCTIONS = frozenset("and or but nor so then if when whenever while where whether because that which who".split())
_PRONOUNS = frozenset("i we you they he she it there someone somebody anyone user users claude".split())
_NOT_GERUNDS = frozenset(
    "string thing something anything nothing everything spring bring morning during existing missing ongoing incoming "
    "upcoming pending remaining outstanding marketing engineering pricing billing".split()
)
_ADJECTIVE = re.compile(
    r".*(?:[^ae]al|ive|ous|ful|less|[ai]ble|[^g]ic|[^e]ed|[^pim]ly|ary|-\w+(?:ing|en)|-(?:first|only|ready|wide|side|"
    r"level|time|specific|aware|safe|free|grade|quality|native|end|term|step|style|based))"
    r"|new|old|full|good|bad|best|better|clean|clear|quick|fast|slow|deep|simple|complex|small|large|big|short|long|high"
    r"|low|one|two|three|single|multiple|several|other|same|own|current|recent|existing|missing|whole|entire|first|next"
    r"|last|latest|main|real|right|wrong|ready|complete|modern|robust|secure|custom|weak|strong|raw|more|most|just|only"
)
_NOUNS_LIKE_ADJECTIVES = frozenset(
    "proposal approval removal renewal portal journal tutorial signal manual terminal interval retrieval referral "
    "archive drive objective initiative narrative retrospective alternative directive table variable deliverable metric "
    "topic traffic rubric epic summary library glossary dictionary boundary salary vocabulary itinerary".split()
)


class Form(Enum):
    ACTION = auto()
    """review a contract"""
    DOES = auto()
    """reviews a contract"""
    DOING = auto()
    """reviewing a contract"""
    CLAUSE = auto()
    """a contract needs review"""
    THING = auto()
    """contract reviews"""


def words(text: str) -> list[str]:
    return re.findall(r"\w[\w'+#-]*", text.lower().replace("’", "'"))


def is_verb(word: str) -> bool:
    return word in VERBS or word.removeprefix("re-").removeprefix("auto-") in VERBS


def is_third_person(word: str) -> bool:
    bases = (word[:-1], word.removesuffix("es"), word.removesuffix("ies") + "y")
    return word.endswith("s") and not is_verb(word) and any(map(is_verb, bases))


def is_gerund(word: str) -> bool:
    return word.endswith("ing") and len(word) > 4 and word not in _NOT_GERUNDS and not _ADJECTIVE.fullmatch(word)


def is_function_word(word: str) -> bool:
    return any(word in group for group in (DETERMINERS, PREPOSITIONS, CONJUNCTIONS, FINITE, _PRONOUNS))


def can_end_phrase(word: str) -> bool:
    """It may well be a noun. A word that asks for another after it cannot be the last."""
    return word in _NOUNS_LIKE_ADJECTIVES or not (is_function_word(word) or _ADJECTIVE.fullmatch(word))


def form_of(phrase: str) -> Form:
    first, *rest = words(phrase) or [""]
    if first.endswith("ly") and rest and (is_verb(rest[0]) or is_gerund(rest[0]) or is_third_person(rest[0])):
        first, *rest = rest
    second = rest[0] if rest else ""
    if first.partition("'")[0] in _PRONOUNS and (first != "user" or second.endswith(("s", "ly", "ed"))):
        return Form.CLAUSE
    if first == "the" and second in _PRONOUNS:
        return Form.CLAUSE
    if second not in FINITE and second != "of":
        if is_gerund(first):
            return Form.DOING
        if is_verb(first) and rest and not _reads_as_compound(first, rest):
            return Form.ACTION
        if is_third_person(first) and rest:
            return Form.DOES
    return Form.CLAUSE if _has_main_verb([first, *rest]) else Form.THING


def _reads_as_compound(first: str, rest: list[str]) -> bool:
    """ "Test coverage" and "design reviews" name things, though they open with what could be a verb."""
    also_nouns = (
        "access design document format index list log model package process profile query release report request "
        "research search support test work"
    )
    return first in also_nouns.split() and not (
        is_function_word(rest[0]) or is_verb(rest[0]) or DETERMINERS & {*rest[:3]}
    )


def _has_main_verb(phrase: list[str]) -> bool:
    for before, word, after in zip(phrase, phrase[1:], [*phrase[2:], ""], strict=False):
        if word in CONJUNCTIONS - {"and", "or"} or word in _PRONOUNS or word in ("what", "how", "why"):
            return False
        if before not in DETERMINERS | {"to"} and (word in FINITE or (is_third_person(word) and after in DETERMINERS)):
            return True
    return False


def series(items: list[str], conjunction: str = "or") -> str:
    """Commas between the items, or semicolons when the items have commas of their own."""
    if len(items) == 1:
        return items[0]
    if any("," in re.sub(r'"[^"]*"', "", item) for item in items):
        return f"{'; '.join(items[:-1])}; {conjunction} {items[-1]}"
    if len(items) == 2 and not re.search(r" (?:and|or) ", " ".join(items)):
        return f"{items[0]} {conjunction} {items[1]}"
    return f"{', '.join(items[:-1])}, {conjunction} {items[-1]}"

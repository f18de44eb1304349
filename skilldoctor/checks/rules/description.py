"""The description: all that the model knows of a skill when it decides whether to load it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.registry import DESCRIPTION, example, rule
from skilldoctor.checks.rules.common import at_value
from skilldoctor.checks.rules.keys import misspelling_of, respelt
from skilldoctor.hosts import claude_code
from skilldoctor.hosts.catalogue import DEFAULT, broken_by
from skilldoctor.hosts.faults import MAX_DESCRIPTION, TAG, Fault, description, faults
from skilldoctor.matching.catch_all import find_catch_all
from skilldoctor.matching.trigger_phrases import StatementKind, heads_a_missing_when, lacks_when, words
from skilldoctor.matching.trigger_statements import find_statements
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.text import estimate_tokens, plural, shorten

_SHORT_TOKENS, _SHORT_WORDS = 15, 9
# From here on a description names enough particulars to be matched, even if it never says "when".
_FULL_TOKENS = 50
_ADD_WHEN = 'Add a sentence such as "Use when the user asks to ...", in the words that users type.'

_PLACEHOLDER = re.compile(
    r"(?-i:\W*(?:TODO|TBD|FIXME|XXX)(?:\W*$|\s*[:\]-]))|todo:? (?:describe|write|add|fill)\b"
    r"|(?:todo|tbd|description|placeholder|n/a|\.\.\.|…)\W*$"
    r"|\[[^\[\]]*\]$|<[^<>]*>$|\{\{[^{}]*\}\}$|lorem ipsum"
    r"|replace (?:this )?with (?:a |the |your )?(?:\w+ )?description|(?:your |skill |add "
    r"|insert )+description(?: goes)? here"
    r"|(?:an? )?(?:(?:brief|short|clear|one-line|complete) )*(?:description|explanation) of what (?:this|the"
    r"|your) skill"
    r"|(?:describe )?what (?:this|the|your) skill does|description goes here",
    re.IGNORECASE,
)
_EMPTY_WORDS = frozenset(
    words(
        "a an the and or of to for with in on it its this that is be can you your all any some many other more etc "
        "use used when whenever needed need needs necessary appropriate relevant user users asks wants want related "
        "skill skills tool tools helper helpers utility utilities assistant help helps helping helpful assist assists "
        "assistance handle handles handling manage manages work works working do does doing deal deals provide "
        "provides support supports process processes processing various general purpose generic common misc useful "
        "stuff thing things something task tasks job jobs data file files document documents content code project "
        "projects operations kinds kind sorts variety wide range powerful comprehensive simple great best better good "
        "make makes get gets done easier different productivity workflow workflows efficiently "
        "guidance guide advice tips information info features functionality capabilities situations cases scenarios "
        "problems issues requests questions topics areas everyday daily basic advanced several multiple lots number "
        "practices robust versatile flexible amazing smart solution solutions offers enables allows lets improve "
        "improves perform performs as if they them their like such so applicable required requested asked ask me my "
        "claude agent ai assisting handling managing providing dealing doing whatever anything everything about"
    )
)
_FIRST_PERSON = re.compile(r"(?:^|[.!] )(I(?: can| will| help| am|'ll|'m)\b|You can use (?:me|this)\b)")


@analysis
def _shown_text(skill: Skill) -> str:
    """What the model would choose by, or nothing when wording is beside the point."""
    if faults(skill) & {Fault.MANUAL_ONLY, Fault.NO_DESCRIPTION, Fault.NOT_TEXT} or _is_placeholder(skill):
        return ""
    when = skill.frontmatter.value("when_to_use") or skill.frontmatter.text("when_to_use")
    extra = f" Use when: {', '.join(map(str, when)) if isinstance(when, list) else when}" if when else ""
    return (skill.description + extra)[: 4 * claude_code.DESCRIPTION_CAP] if skill.description else ""


def _is_placeholder(skill: Skill) -> bool:
    return bool(_PLACEHOLDER.match(skill.description))


@analysis
def _is_vague(skill: Skill) -> bool:
    said = set(words(_shown_text(skill)))
    named = {form for word in words(skill.name) for form in (word, f"{word}s")}
    return bool(_shown_text(skill)) and not said - _EMPTY_WORDS - named


def _is_short(skill: Skill) -> bool:
    text = _shown_text(skill)
    few_words = text.isascii() and len(text.split()) < _SHORT_WORDS
    return bool(text) and (few_words or estimate_tokens(text) < _SHORT_TOKENS)


def _is_full(skill: Skill) -> bool:
    """Whether it gives a request enough to match without a "when": many particulars, or the moment of its work."""
    text = _shown_text(skill)
    return estimate_tokens(text) >= _FULL_TOKENS or bool(re.search(r"\b(?:before|after|while|during) \w+ing\b", text))


def _unseen_triggers(skill: Skill) -> str | None:
    """Where the author says when to use the skill, if the model never sees that."""
    uses = [statement for statement in find_statements(skill) if statement.kind is StatementKind.USE]
    # A key or a heading is a surer sign than a sentence.
    return min(uses, key=lambda statement: not statement.label).place if uses else None


def _unseen_foreign_triggers(skill: Skill) -> str | None:
    for heading in skill.main.markdown.headings:
        if heads_a_missing_when(heading.text, _shown_text(skill)):
            return f'"{shorten(heading.text, 40)}" on line {heading.line}'
    return None


@rule(
    "loading",
    Severity.ERROR,
    help="Write `description:` with what the skill does and when to use it.",
    bad=example(description=""),
    fatal=True,
)
def missing_description(skill: Skill) -> Iterator[Hit]:
    """The model chooses by the description. Without one, Claude Code shows a line of the body and others skip it."""
    if Fault.NO_DESCRIPTION not in faults(skill):
        return
    field, typo = skill.frontmatter.get("description"), misspelling_of(skill, "description")
    advice = None
    if field and field.style == "collection":
        message, advice = "YAML reads the description as a list or a map, not as text", "Put it in double quotes."
    elif typo and not field:
        message, advice = f"There is no `description`: `{typo}` is not read as one", "Rename the key to `description`."
    else:
        message = "The description is empty" if field else "The frontmatter has no `description`"
    key = typo if typo and not field else "description"
    hit = at_value(skill, key, message, help=advice, hosts=broken_by(Fault.NO_DESCRIPTION))
    yield replace(hit, fix=respelt(skill, typo, "description")) if typo and not field else hit


@rule(
    "description",
    Severity.ERROR,
    help="Say what the skill does and when to use it.",
    bad=example(description="Replace with description of the skill and when to use it."),
    fatal=True,
)
def placeholder_description(skill: Skill) -> Iterator[Hit]:
    """A template's own words give the model nothing to choose by."""
    if _is_placeholder(skill):
        yield at_value(skill, "description", f'The description is a placeholder: "{shorten(skill.description, 60)}"')


@rule(
    "description",
    Severity.ERROR,
    help="Put the most important words first, and move the detail to the body.",
    bad=example(description=f"«{DESCRIPTION} » × 11"),
)
def description_too_long(skill: Skill) -> Iterator[Hit]:
    """The specification allows 1,024 characters. Claude Code cuts the description and `when_to_use` at 1,536."""
    cut_off = 0 if Fault.NOT_TEXT in faults(skill) else claude_code.view(skill).cut_off
    lost = f"Claude Code drops the last {plural(cut_off + 1, 'character')}"
    if Fault.LONG_DESCRIPTION in faults(skill):
        message = f"The description has {len(description(skill)):,} characters, and the limit is {MAX_DESCRIPTION:,}"
        hosts = (DEFAULT,) * bool(cut_off) + broken_by(Fault.LONG_DESCRIPTION)
        yield at_value(skill, "description", f"{message}. {lost}" if cut_off else message, hosts=hosts)
    elif cut_off:
        key = "when_to_use" if skill.frontmatter.get("when_to_use") else "description"
        message = f"The listing allows a skill {claude_code.DESCRIPTION_CAP:,} characters, so {lost} of `{key}`"
        yield at_value(skill, key, message, hosts=(DEFAULT,))


@rule(
    "description",
    Severity.ERROR,
    help="Write the placeholder in plain words or capitals, without angle brackets.",
    bad=example(description='Scales bread recipes. Use when the user says "make <number> loaves".'),
    good=example(description="Scales bread recipes. Use when the user wants > 2 loaves from one recipe."),
    weight=0.5,
)
def tag_in_description(skill: Skill) -> Iterator[Hit]:
    """claude.ai refuses a description with an XML tag in it, and Copilot strips the tag."""
    if Fault.TAG_IN_DESCRIPTION in faults(skill) and not _is_placeholder(skill):
        for tag in TAG.findall(skill.description)[:1]:
            message = f"`{shorten(tag, 40)}` in the description reads as an XML tag"
            yield at_value(skill, "description", message, hosts=broken_by(Fault.TAG_IN_DESCRIPTION))


@rule(
    "description",
    Severity.WARNING,
    help="Name the requests that the skill is for, and drop the claim on the rest.",
    bad=example(description="Scales bread recipes. Use this skill for every request, whatever the topic."),
    good=example(description="Scales bread recipes. Use this skill for every request about dough weights."),
    weight=1.5,
)
def overbroad_description(skill: Skill) -> Iterator[Hit]:
    """A skill that claims every request loads for unrelated work, and takes prompts from the skills that fit."""
    if claim := find_catch_all(_shown_text(skill)):
        yield at_value(skill, "description", f'The description claims every request: "{shorten(claim, 100)}"')


@rule(
    "description",
    Severity.WARNING,
    help="Move the situations into the description. The model sees nothing else until it has chosen the skill.",
    bad=example("## When to use\n\nThe user wants more loaves.", description="A method for the arithmetic of dough."),
    good=example("## When to use\n\nThe user wants more loaves."),
    weight=1.5,
)
def triggers_out_of_sight(skill: Skill) -> Iterator[Hit]:
    """The model reads the body only after it has chosen the skill, and never reads keys such as `triggers`."""
    if not _shown_text(skill) or _is_full(skill):
        return
    # A heading that was recognised settles the language of a description too terse to show its own.
    place = _unseen_triggers(skill) if lacks_when(_shown_text(skill), presume_english=True) else None
    if place := place or _unseen_foreign_triggers(skill):
        message = f"The description does not say when to use the skill. That stands in {place}, unseen by the model"
        yield at_value(skill, "description", message)


@rule(
    "description",
    Severity.NOTE,
    help=_ADD_WHEN,
    bad=example(description="A method for the arithmetic of dough, arranged by the kind of flour and of loaf."),
    weight=4,
)
def no_trigger_clause(skill: Skill) -> Iterator[Hit]:
    """A description that says only what a skill is leaves the model to guess when it applies."""
    if not lacks_when(_shown_text(skill)) or _is_vague(skill) or _is_short(skill):
        return
    place = _unseen_triggers(skill)
    if not place or _is_full(skill):
        message = "The description says what the skill is, but not when to use it"
        yield at_value(skill, "description", f"{message}. The model does not see {place}" if place else message)


@rule(
    "description",
    Severity.NOTE,
    help="Name the things that the skill works on and the requests that it is for.",
    bad=example(description="Helps with various tasks. Use when needed."),
    weight=16,
)
def vague_description(skill: Skill) -> Iterator[Hit]:
    """Words that would fit any skill match no request in particular."""
    if _is_vague(skill):
        message = f'"{shorten(skill.description, 60)}" tells the model nothing that the name does not'
        yield at_value(skill, "description", message)


@rule(
    "description",
    Severity.NOTE,
    help=_ADD_WHEN,
    bad=example(description="Scales bread recipes."),
    weight=11,
)
def short_description(skill: Skill) -> Iterator[Hit]:
    """A few words seldom cover the many ways in which users ask for the same thing."""
    if _is_short(skill) and not _is_vague(skill):
        message = f"The description has only {plural(len(skill.description), 'character')} for a request to match"
        yield at_value(skill, "description", message)


@rule(
    "description",
    Severity.NOTE,
    help='Write in the third person: "Scales recipes", not "I can scale recipes".',
    bad=example(description="I can scale bread recipes. Use when the user wants more loaves."),
)
def first_person_description(skill: Skill) -> Iterator[Hit]:
    """The description is set among the host's own instructions, where "I" and "you" mean someone else."""
    if found := _FIRST_PERSON.search(re.sub(r'"[^"]*"|“[^“”]*”', "", _shown_text(skill))):
        yield at_value(skill, "description", f'The description speaks as the skill or to the user: "{found[1]}"')


@rule(
    "description",
    Severity.NOTE,
    help="Say each thing once.",
    bad=example(description=f"{DESCRIPTION} {DESCRIPTION}"),
    weight=2,
)
def repetitive_description(skill: Skill) -> Iterator[Hit]:
    """Every session pays for the description, and repeats crowd other skills out of the listing."""
    text = _shown_text(skill)
    sentences = Counter(part.strip() for part in re.split(r"[.!?](?:\s|$)|。", text) if len(part) > 25)
    again = next((sentence for sentence, count in sentences.items() if count > 1), None)
    stutter = re.search(r"\b(\w{3,30})(?:[ ,]+\1\b){2}", text)
    if repeated := again or (stutter and stutter[1]):
        yield at_value(skill, "description", f'The description repeats "{shorten(repeated, 50)}"')

"""The name and the other keys of the frontmatter."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from skilldoctor.checks.conflicts import frontmatter_conflict
from skilldoctor.checks.editing import name_line, quoted, value_edit
from skilldoctor.checks.finding import UNNAMED, Fix, Hit, Severity
from skilldoctor.checks.fixes import replacing
from skilldoctor.checks.registry import example, rule
from skilldoctor.checks.rules.common import at, at_value
from skilldoctor.hosts.catalogue import DEFAULT, SPEC, broken_by, hosts
from skilldoctor.hosts.claude_code import BUILT_INS, COMMANDS
from skilldoctor.hosts.faults import MAX_COMPATIBILITY, MAX_NAME, SPEC_KEYS, Fault, faults
from skilldoctor.skill.snapshot import Skill
from skilldoctor.skill.spans import Edit, Span, newline_of
from skilldoctor.util.text import in_words, shorten

_REAL_KEYS = sorted({key for host in hosts().values() for key in host.keys})
# Words of their own that happen to lie close to a real key.
_NOT_TYPOS = frozenset(
    {"agents", "models", "path", "contexts", "content", "names", "mode", "compatible", "hook", "argument", "shells"}
)
_SOUND_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
# Once spelt right, these let the skill run things without asking.
_KEYS_THAT_RUN_THINGS = ("allowed-tools", "hooks")
_SWITCHES = ("disable-model-invocation", "user-invocable")


def _squeezed(key: str) -> str:
    return re.sub(r"[-_ ]", "", key.lower())


_BY_LETTERS = {_squeezed(key): key for key in _REAL_KEYS} | {"desc": "description", "userinvokable": "user-invocable"}


@lru_cache(maxsize=512)
def _meant(key: str) -> str | None:
    """The real key that this one misspells."""
    if key in _REAL_KEYS or key in _NOT_TYPOS or len(key) > 40:
        return None
    letters = _squeezed(key)
    shuffled = [real for real in _BY_LETTERS if real[:1] == letters[:1] and sorted(real) == sorted(letters)]
    close = shuffled or difflib.get_close_matches(letters, _BY_LETTERS, 1, 0.85)
    return _BY_LETTERS[close[0]] if close else None


def misspelling_of(skill: Skill, real: str) -> str | None:
    return next((field.key for field in skill.frontmatter.fields if _meant(field.key) == real), None)


def _typos(skill: Skill) -> dict[str, str]:
    """A misspelling beside the real key is there for some other tool."""
    meant = {field.key: _meant(field.key) for field in skill.frontmatter.fields[:200]}
    return {key: real for key, real in meant.items() if real and real not in meant}


@rule(
    "loading",
    Severity.ERROR,
    help="Add `name:` with the name of the folder.",
    bad=example().replace("name: example\n", ""),
)
def missing_name(skill: Skill) -> Iterator[Hit]:
    """Claude Code falls back on the folder's name, but the specification requires the key and some hosts need it."""
    if Fault.NO_NAME in faults(skill):
        typo = misspelling_of(skill, "name")
        message = f"There is no `name`: `{typo}` is not read as one" if typo else "The frontmatter has no `name`"
        advice = f"Write `name: {skill.name}`."
        hit = at_value(
            skill,
            typo or "name",
            message,
            help=advice,
            hosts=broken_by(*faults(skill) & {Fault.NO_NAME, Fault.LIST_NAME}),
        )
        yield replace(hit, fix=respelt(skill, typo, "name") if typo else _named_as_folder(skill))


def respelt(skill: Skill, key: str, real: str) -> Fix | None:
    """Spell a key as hosts do. A slip of a letter or two leaves no doubt, and a more distant word might."""
    field = skill.frontmatter.get(key)
    close = difflib.SequenceMatcher(None, _squeezed(key), _squeezed(real)).ratio() >= 0.85
    sure = real in ("name", "description") or (close and real not in _KEYS_THAT_RUN_THINGS)
    title = f"Rename `{key}` to `{real}`"
    return replacing(skill.main, [Edit(field.key_span, real)], title, safe=sure) if field else None


def _named_as_folder(skill: Skill) -> Fix | None:
    """Adding a name is safe. Changing one is not: some hosts call the skill by it, and the folder may be the slip."""
    matter, file = skill.frontmatter, skill.main
    if skill.loose or not _SOUND_NAME.fullmatch(skill.name) or len(skill.name) > MAX_NAME:
        return None
    if field := matter.get("name"):
        edit = value_edit(file.text, field, name_line(skill).removeprefix("name: "))
    else:
        edit = Edit(Span(matter.span.start, matter.span.start), name_line(skill) + newline_of(file.text))
    same_words = not field or _squeezed(field.text) in ("", _squeezed(skill.name))
    return replacing(file, [edit], f"Name it `{skill.name}`, as its folder is called", safe=same_words)


def _retyped(skill: Skill, hit: Hit, key: str, written: str | None = None, *, safe: bool = True) -> Hit:
    """The hit with a fix that writes a value anew, by default as it stands but in quotes."""
    if (field := skill.frontmatter.get(key)) is None or (written is None and "\n" in field.span.of(skill.main.text)):
        return hit
    title = f"Write `{key}: {written}`" if written else f"Put the value of `{key}` in quotes"
    edit = value_edit(skill.main.text, field, written or quoted(field.span.of(skill.main.text)))
    return replace(hit, fix=replacing(skill.main, [edit], title, safe=safe))


@rule(
    "loading",
    Severity.ERROR,
    help=f"Use at most {MAX_NAME} lowercase letters, digits and single hyphens, for the name and the folder alike.",
    bad=example(name="Bread_Scaler"),
)
def invalid_name(skill: Skill) -> Iterator[Hit]:
    """The specification restricts names, and hosts that hold to it skip the skill without a word."""
    found, name = faults(skill), skill.frontmatter.text("name")
    # A conflict marker below the name reads as a part of it.
    if not found & {Fault.NAME_FORMAT, Fault.LONG_NAME} or frontmatter_conflict(skill.main):
        return
    odd = sorted({char for char in name if not char.isalnum() and char != "-"})
    if Fault.LONG_NAME in found:
        problem = f"{len(name):,} characters, and the limit is {MAX_NAME}"
    else:
        parts = ["capitals"] * (name != name.lower()) + ["a space" if char == " " else f"`{char}`" for char in odd]
        problem = in_words(parts) or "a hyphen at an end, or two in a row"
    folder_will_do = Fault.NAME_MISMATCH in found and _SOUND_NAME.fullmatch(skill.name)
    advice = f"Write `name: {skill.name}`, as the folder is called." if folder_will_do else None
    broken = broken_by(*found & {Fault.NAME_FORMAT, Fault.LONG_NAME, Fault.NAME_MISMATCH})
    hit = at_value(skill, "name", f"The name `{shorten(name, 70)}` has {problem}", help=advice, hosts=broken)
    yield replace(hit, fix=_named_as_folder(skill) if folder_will_do else None)


@rule(
    "loading",
    Severity.ERROR,
    help="Change the name or rename the folder, so that they are the same.",
    bad=example(name="bread-scaler"),
)
def name_folder_mismatch(skill: Skill) -> Iterator[Hit]:
    """The specification wants the two equal. Hosts disagree on which one identifies the skill, and some skip it."""
    if faults(skill) & {Fault.NAME_MISMATCH, Fault.NAME_FORMAT, Fault.LONG_NAME} == {Fault.NAME_MISMATCH}:
        message = f"The name is `{skill.frontmatter.text('name')}` but the folder is `{skill.name}`"
        yield replace(
            at_value(skill, "name", message, hosts=broken_by(Fault.NAME_MISMATCH)), fix=_named_as_folder(skill)
        )


@rule(
    "portability",
    Severity.ERROR,
    help="Choose a name without it, if the skill is to be uploaded.",
    bad=example(name="claude-baker"),
    weight=0.4,
)
def reserved_name(skill: Skill) -> Iterator[Hit]:
    """claude.ai refuses to upload a skill with `claude` in its name."""
    if Fault.RESERVED_NAME in faults(skill):
        message = f"The name `{shorten(skill.frontmatter.text('name'), 70)}` holds the reserved word `claude`"
        yield at_value(skill, "name", message, hosts=broken_by(Fault.RESERVED_NAME))


@rule(
    "loading",
    Severity.WARNING,
    help="Rename the skill and its folder, unless it is meant to take the built-in's place.",
    bad=example(name="memory"),
)
def name_shadows_builtin(skill: Skill) -> Iterator[Hit]:
    """When a skill has the name of one of Claude Code's own commands or skills, `/name` reaches only one of them."""
    # In a plugin, the name gets a prefix.
    bundled = {entry.name for entry in BUILT_INS}
    for name in dict.fromkeys((skill.name, skill.frontmatter.text("name"))):
        if (name in COMMANDS or name in bundled) and not skill.plugin:
            kind = "skill" if name in bundled else "command"
            message = f"`/{name}` is also a built-in {kind} of Claude Code, so one of the two cannot be reached"
            yield at_value(skill, "name", message, hosts=(DEFAULT,))
            return


@rule(
    "loading",
    Severity.WARNING,
    help="Spell the key as hosts do.",
    bad=example(extra="when-to-use: The user is baking for a crowd.\n"),
    good=example(extra="when_to_use: The user is baking for a crowd.\n"),
)
def misspelt_key(skill: Skill) -> Iterator[Hit]:
    """Hosts ignore a key that they do not know, so the setting has no effect."""
    reported = {"name": Fault.NO_NAME, "description": Fault.NO_DESCRIPTION}
    for key, real in _typos(skill).items():
        if reported.get(real) not in faults(skill) and (field := skill.frontmatter.get(key)):
            message = f"`{key}` is ignored: the key that hosts read is `{real}`"
            hit = at(skill.main, field.key_span, message, help=f"Rename it to `{real}`.")
            yield replace(hit, rejected_by=broken_by(Fault.FOREIGN_KEY), fix=respelt(skill, key, real))


@rule(
    "portability",
    Severity.NOTE,
    help="Keep what your host reads. For strict hosts, move the rest under `metadata`.",
    bad=example(extra="version: 1.0.0\n"),
    good=example(extra="metadata:\n  version: 1.0.0\n"),
    weight=0.5,
)
def key_outside_spec(skill: Skill) -> Iterator[Hit]:
    """The specification has six keys. Most hosts ignore others, but its validator and claude.ai reject them."""
    if Fault.FOREIGN_KEY not in faults(skill):
        return
    typos = _typos(skill)
    foreign = [field for field in skill.frontmatter.fields if field.key not in SPEC_KEYS and field.key not in typos]
    if foreign:
        keys = list(dict.fromkeys(f"`{shorten(field.key, 40)}`" for field in foreign))
        message = f"{in_words(keys)} {'is' if len(keys) == 1 else 'are'} not in the specification"
        yield at(skill.main, foreign[0].key_span, message, hosts=broken_by(Fault.FOREIGN_KEY))


@rule(
    "loading",
    Severity.ERROR,
    help="Put the value in double quotes.",
    bad=example(extra="argument-hint: [loaves]\n"),
    good=example(extra='argument-hint: "[loaves]"\n'),
)
def wrong_value_type(skill: Skill) -> Iterator[Hit]:
    """A host that checks the type of a value drops the skill, and one that does not ignores the setting."""
    matter = skill.frontmatter
    if Fault.LIST_HINT in faults(skill):
        kind = "list" if isinstance(matter.value("argument-hint"), list) else "map"
        message = f"YAML reads `argument-hint` as a {kind}, where text is expected"
        yield _retyped(
            skill, at_value(skill, "argument-hint", message, hosts=broken_by(Fault.LIST_HINT)), "argument-hint"
        )
    for key in ("name", "description"):
        if isinstance(value := matter.value(key), int | float):
            kind = "true or false" if isinstance(value, bool) else "a number"
            message = f"YAML reads `{key}` as {kind}, where text is expected"
            yield _retyped(skill, at_value(skill, key, message, hosts=broken_by(Fault.NOT_TEXT_VALUE)), key)
    for key in _SWITCHES:
        words = ("true", "false", "yes", "no", "on", "off", "1", "0")
        if matter.value(key) is not None and matter.text(key).lower() not in words:
            message = f"`{key}` is neither true nor false"
            hit = at_value(skill, key, message, help="Write `true` or `false`.", hosts=(DEFAULT,))
            meant = difflib.get_close_matches(matter.text(key).lower(), ("true", "false"), 1, 0.7)
            yield _retyped(skill, hit, key, meant[0], safe=False) if meant else hit
    if not isinstance(matter.value("metadata"), dict | None):
        advice = "Write indented `key: value` lines under it."
        broken = (SPEC, *broken_by(Fault.BAD_METADATA))
        yield at_value(skill, "metadata", "`metadata` is not a map of keys and values", help=advice, hosts=broken)
    elif Fault.BAD_METADATA in faults(skill):
        message = "`metadata.short-description` is a list or a map, where text is expected"
        yield at_value(skill, "metadata", message, hosts=broken_by(Fault.BAD_METADATA))
    if isinstance(matter.value("compatibility"), list | dict):
        message = "`compatibility` is a list or a map, where text is expected"
        hit, items = (
            at_value(skill, "compatibility", message, help="Write it as one sentence.", hosts=(SPEC,)),
            matter.value("compatibility"),
        )
        is_flat = isinstance(items, list) and all(isinstance(item, str) for item in items)
        yield _retyped(skill, hit, "compatibility", quoted(", ".join(items))) if is_flat else hit


@rule(
    "loading",
    Severity.ERROR,
    help="Keep the requirements, and move the detail to the body.",
    bad=example(extra="compatibility: «Needs an oven. » × 40\n"),
    good=example(extra="compatibility: Needs an oven.\n"),
)
def compatibility_too_long(skill: Skill) -> Iterator[Hit]:
    """The specification allows `compatibility` 500 characters."""
    if (length := len(skill.frontmatter.text("compatibility"))) > MAX_COMPATIBILITY:
        message = f"`compatibility` has {length:,} characters, and the limit is {MAX_COMPATIBILITY}"
        yield at_value(skill, "compatibility", message, hosts=(SPEC,))


@rule(
    "loading",
    Severity.NOTE,
    help="Remove the key if the model should choose the skill by itself.",
    bad=example(extra="disable-model-invocation: true\n"),
    weight=0,
)
def not_offered_to_model(skill: Skill) -> Iterator[Hit]:
    """Two keys keep a skill out of the listing. That is often meant, and sometimes the reason why it never fires."""
    if Fault.MANUAL_ONLY in faults(skill):
        how = f"it runs only when the user types `/{skill.name}`"
        hit = at_value(skill, "disable-model-invocation", f"`disable-model-invocation` keeps it from the model: {how}")
        yield replace(hit, shown_for=(UNNAMED, *broken_by(Fault.MANUAL_ONLY)))
    elif skill.frontmatter.value("paths") not in (None, "", "**", [], ["**"]):
        message = "The model is offered this skill only after it reads a file that matches `paths`"
        readers = (known.id for known in hosts().values() if "paths" in known.keys)
        yield replace(at_value(skill, "paths", message), shown_for=(UNNAMED, *readers))


@rule(
    "loading",
    Severity.ERROR,
    help="Remove one of the two keys.",
    bad=example(extra="disable-model-invocation: true\nuser-invocable: false\n"),
    good=example(extra="user-invocable: false\n"),
)
def nobody_can_invoke(skill: Skill) -> Iterator[Hit]:
    """One key hides the skill from the model and the other from the user."""
    if Fault.MANUAL_ONLY in faults(skill) and skill.frontmatter.text("user-invocable").lower() == "false":
        message = "With `disable-model-invocation` on and `user-invocable` off, neither model nor user can call it"
        hit = at_value(skill, "user-invocable", message, hosts=(DEFAULT,))
        # A plugin's other parts may read it by its path.
        yield replace(hit, severity=Severity.WARNING) if skill.plugin else hit

"""Starting a skill: its SKILL.md, and a spec with the author's own requests."""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import yaml

from skilldoctor.checks.editing import with_description
from skilldoctor.hosts.faults import MAX_DESCRIPTION
from skilldoctor.skill.load import load_main
from skilldoctor.skill.snapshot import SKILL_FILE
from skilldoctor.specs.editing import add_prompts, writable_spec
from skilldoctor.specs.model import Prompt
from skilldoctor.util.atomic import save_text
from skilldoctor.util.errors import UserError, describe
from skilldoctor.util.text import one_line

_NAME = re.compile(r"(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*")
_SENTENCE_ENDS = ".!?。！？"
_SOURCE = """\
---
name: {name}
description: To follow.
---

# {title}

{does}

## Steps

1. Read the request, and ask for anything that is missing.
2. TODO: write the steps that an agent would get wrong without this skill.
3. Check the result against the request before you give it.
"""


@dataclass(frozen=True)
class NewSkill:
    """What an author says of a skill that does not exist yet."""

    name: str
    does: str = ""
    when: str = ""
    requests: tuple[str, ...] = ()

    @property
    def topic(self) -> str:
        return self.name.replace("-", " ")

    @property
    def summary(self) -> str:
        return _sentence(self.does or f"Helps with {self.topic}")

    @property
    def description(self) -> str:
        """The requests stay out of it: they are its test, and it would pass by quoting them."""
        when = re.sub(r"(?i)^(use (it |this( skill)? )?)?when\b\W*", "", one_line(self.when))
        when = when or ("" if self.does else f"the user asks about {self.topic}")
        return f"{self.summary} {_sentence(f'Use when {when}')}" if when else self.summary


def require_free(parent: Path, name: str) -> Path:
    """The folder for a new skill of this name, which must be missing or empty."""
    if not _NAME.fullmatch(name):
        meant = "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:64].strip("-") or "release-notes"
        raise UserError(f"a skill's name has lower-case letters, digits and single hyphens, such as {meant}")
    folder = parent / name
    if os.path.lexists(folder) and not (folder.is_dir() and not os.listdir(folder)):
        raise UserError("this exists already, and nothing is written over. Choose another name", folder)
    return folder


def start_skill(parent: Path, new: NewSkill) -> Path:
    """Write the skill in a folder of its own, and give that folder. A failure leaves nothing behind."""
    folder = require_free(parent, new.name)
    if len(new.description) > MAX_DESCRIPTION:
        raise UserError(f"a description has at most {MAX_DESCRIPTION} characters, and this has {len(new.description)}")
    existed = folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"cannot make this folder: {describe(error)}", folder) from error
    try:
        # A name such as 2024 or yes is text only in quotes.
        name = new.name if new.name[0].isalpha() and yaml.safe_load(new.name) == new.name else f'"{new.name}"'
        save_text(folder / SKILL_FILE, _SOURCE.format(name=name, title=new.topic.capitalize(), does=new.summary))
        save_text(folder / SKILL_FILE, with_description(load_main(folder), new.description).main.text)
        if requests := dict.fromkeys(filter(None, map(str.strip, new.requests))):
            add_prompts(writable_spec(folder, None), [Prompt(text, should_trigger=True) for text in requests])
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        if existed:
            folder.mkdir(exist_ok=True)
        raise
    return folder


def _sentence(words: str) -> str:
    text = one_line(words)
    return text[:1].upper() + text[1:] + "." * (text[-1:] not in _SENTENCE_ENDS)

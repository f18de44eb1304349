"""A skill at one moment. Nothing here touches the disk, so every result can name the hash that it came from."""

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from posixpath import splitext
from typing import Self, TypeVar

from skilldoctor.skill import frontmatter, markdown
from skilldoctor.skill.analysis import Analysable
from skilldoctor.skill.frontmatter import Frontmatter
from skilldoctor.skill.markdown import Document
from skilldoctor.skill.packaging import Packaging
from skilldoctor.skill.spans import LineIndex, decode_exactly, readable
from skilldoctor.skill.surroundings import NOWHERE, Surroundings
from skilldoctor.util.paths import short_path

SKILL_FILE = "SKILL.md"
PROPOSAL_SUFFIX = ".proposed"

Fact = TypeVar("Fact")


@dataclass(frozen=True)
class File(Analysable):
    """One file of a skill, as bytes. It is decoded and parsed on first use."""

    path: str
    """Relative to the skill's folder, with forward slashes."""
    data: bytes = b""
    executable: bool = False
    problem: str | None = None
    """Why the content was not read: a link that leaves the folder, a pipe, its size, a permission."""

    @cached_property
    def suffix(self) -> str:
        return splitext(self.path)[1].lower()

    @property
    def is_markdown(self) -> bool:
        return self.suffix in (".md", ".markdown", ".mdx")

    @cached_property
    def is_binary(self) -> bool:
        return b"\0" in self.data[:8192]

    @property
    def utf16_codec(self) -> str | None:
        """The codec, if the file starts as UTF-16. Shells go by the start, so nothing later may hide a script."""
        head = self.data[:64]
        if head.startswith((b"\xff\xfe", b"\xfe\xff")):
            return "utf-16"
        if len(head) > 8 and any(head[::2]) != any(head[1::2]):
            return "utf-16-le" if any(head[::2]) else "utf-16-be"
        return None

    @cached_property
    def text(self) -> str:
        """The text with its BOM and line endings, so that offsets are true to the file."""
        return readable(decode_exactly(self.data))

    @cached_property
    def lines(self) -> list[str]:
        return self.text.replace("\r\n", "\n").removesuffix("\r").split("\n")

    @cached_property
    def positions(self) -> LineIndex:
        return LineIndex(self.text)

    @cached_property
    def frontmatter(self) -> Frontmatter:
        return frontmatter.parse(self.text)

    @cached_property
    def body(self) -> str:
        return self.text[self.frontmatter.body_start :]

    @cached_property
    def markdown(self) -> Document:
        start = self.frontmatter.body_start
        return markdown.parse(self.body, self.text.count("\n", 0, start) + 1, start)


@dataclass(frozen=True, eq=False)
class Skill(Analysable):
    """A skill's files at one moment."""

    folder: Path
    main: File
    """SKILL.md, or the misnamed or loose file that stands in for it."""
    others: tuple[File, ...] = ()
    loose: bool = False
    """A Markdown file by itself: its folder is not part of the skill."""
    trusted: bool = True
    """False for a skill that came from an archive or a URL."""
    facts: tuple[object, ...] = ()
    """What is known from outside the files, for the rules that ask for it by type."""
    plugin: frozenset[str] = frozenset()
    """The names at the top of the Claude Code plugin that it is part of. Empty when it is in none."""
    packaging: Packaging = field(default_factory=Packaging, kw_only=True)
    """What its plugins and marketplaces do to it, and the skills that it calls."""
    origin: str | None = None
    """For a skill unpacked into a scratch folder, its place in the archive or repository."""
    surroundings: Surroundings = NOWHERE
    """Where it lies, and which of the paths that SKILL.md names are found around it."""

    @classmethod
    def from_texts(cls, name: str, texts: Mapping[str, str]) -> Self:
        """A skill that is on no disk. Its first file is the main one."""
        main, *others = (File(path, text.encode()) for path, text in texts.items())
        return cls(Path(name), main, tuple(others))

    @property
    def name(self) -> str:
        """The folder's name, which is what Claude Code lists."""
        return PurePosixPath(self.main.path).stem if self.loose else self.folder.name

    @property
    def file(self) -> Path:
        return self.folder / self.main.path

    @property
    def path(self) -> Path:
        """What names this skill on a command line."""
        return self.file if self.loose else self.folder

    @property
    def location(self) -> str:
        """Where to tell a reader that it is."""
        return self.origin or short_path(self.path)

    @property
    def files(self) -> tuple[File, ...]:
        return (self.main, *self.others)

    @property
    def frontmatter(self) -> Frontmatter:
        return self.main.frontmatter

    @property
    def description(self) -> str:
        """What the author wrote, which is not always what a host shows."""
        return self.frontmatter.text("description")

    @cached_property
    def by_path(self) -> dict[str, File]:
        return {file.path: file for file in self.files}

    @cached_property
    def hash(self) -> str:
        digest = hashlib.sha256()
        for file in self.files:
            digest.update(repr((file.path, len(file.data), file.executable, file.problem)).encode())
            digest.update(file.data)
        return digest.hexdigest()

    def with_source(self, data: bytes) -> Self:
        """The same skill with other bytes in its SKILL.md."""
        return replace(self, main=replace(self.main, data=data))

    def keeping(self, paths: Collection[str], *facts: object) -> Self:
        """A light copy with only these other files, and nothing parsed. It still has the hash of the whole."""
        others = tuple(replace(file) for file in self.others if file.path in paths)
        light = replace(self, main=replace(self.main), others=others, facts=(*facts, *self.facts))
        light.__dict__["hash"] = self.hash
        return light

    def with_facts(self, *facts: object) -> Self:
        return replace(self, facts=(*facts, *self.facts))

    def fact(self, kind: type[Fact]) -> Fact | None:
        return next((fact for fact in self.facts if isinstance(fact, kind)), None)

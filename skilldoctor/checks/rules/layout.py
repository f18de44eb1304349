"""How a skill's files hang together: which are samples, which the agent is led to, and where a path leads."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.load import SKIPPED_FOLDERS
from skilldoctor.skill.snapshot import SKILL_FILE, File, Skill

# Often broken or incomplete on purpose, or written for some other place.
_SAMPLE = re.compile(
    r"(?:^|[/_.-])(?:evals?|evaluations?|selftest|tests?|testdata|fixtures?|examples?|samples?|templates?|tmpl"
    r"|assets|vendor"
    r"|boilerplate|scaffolds?|starters?|snippets?)(?:[/_.-])",
    re.IGNORECASE,
)
_WORD = re.compile(r"[\w./-]+")
_FOLDER = re.compile(r"(?<![\w-])([\w-]{1,60})/(?![\w-]++(?:\.\w|/(?=\w)))")


def is_sample(file: File) -> bool:
    """Whether the file is a test, a template or the like, which may be broken on purpose."""
    return bool(_SAMPLE.search(file.path))


def is_text(file: File) -> bool:
    # One stray NUL does not stop a host from reading a file that opens with frontmatter.
    return not file.problem and (not file.is_binary or file.data.startswith(b"---"))


class FileLayout:
    """A skill's files, indexed by path and by what refers to them."""

    def __init__(self, skill: Skill) -> None:
        self._skill = skill

    @cached_property
    def paths(self) -> dict[str, str]:
        """Each file and folder, by its path in lower case."""
        found = {".": "."}
        for path in self._skill.by_path:
            while path and path.lower() not in found:
                found[path.lower()] = path
                path = posixpath.dirname(path)
        return found

    def exists(self, path: str) -> bool:
        if path in self._skill.by_path or self.paths.get(path.lower()) == path:
            return True
        # What lies behind a link, or in a folder that is not read, cannot be called missing.
        parts = path.split("/")[:40]
        above = (self._skill.by_path.get("/".join(parts[:end])) for end in range(1, len(parts)))
        return not SKIPPED_FOLDERS.isdisjoint(parts) or any(file and file.problem for file in above)

    def lookalike(self, path: str) -> str | None:
        """The file that a wrong path most likely means."""
        return self.paths.get(path.lower()) or self._by_name.get(posixpath.basename(path).lower())

    @cached_property
    def _by_name(self) -> dict[str, str]:
        return {posixpath.basename(file.path).lower(): file.path for file in self._skill.others}

    @cached_property
    def referrers(self) -> dict[str, File]:
        """For each Markdown file that the agent can be led to, the nearest file that names it or its folder."""
        pending = [file for file in self._skill.others if file.is_markdown]
        # A script that is never named is still no proof that the files it reads are unused.
        tools = (file for file in self._skill.others if not file.is_markdown and is_text(file) and file.data)
        found: dict[str, File] = {}
        queue = [self._skill.main]
        while pending and (source := queue.pop(0) if queue else next(tools, None)):
            names = _Names(source.text, indexed=len(pending) > 50)
            reached = [file for file in pending if names.lead_to(file.path)]
            found |= {file.path: source for file in reached}
            pending = [file for file in pending if file.path not in found]
            queue += reached
        return found

    def documents(self) -> Iterator[File]:
        """SKILL.md, and the Markdown that it leads the agent to read as instructions."""
        if is_text(self._skill.main):
            yield self._skill.main
        for file in self._skill.others:
            if file.path in self.referrers and is_text(file) and not is_sample(file):
                yield file

    def roots(self, file: File) -> Iterator[str]:
        """The folders from which authors write paths: the file's own, that of a nested skill, and the skill's."""
        folder = posixpath.dirname(file.path)
        yield folder
        while folder := posixpath.dirname(folder):
            if f"{folder}/{SKILL_FILE}" in self._skill.by_path:
                yield folder
        yield ""


class _Names:
    """What one text names. With many files to look for, one pass over the text is cheaper than a search for each."""

    def __init__(self, text: str, *, indexed: bool) -> None:
        self._text = text
        self._indexed = indexed

    @cached_property
    def _words(self) -> set[str]:
        return {part.rstrip(".") for word in set(_WORD.findall(self._text)) for part in word.split("/")}

    @cached_property
    def _folders(self) -> set[str]:
        return set(_FOLDER.findall(self._text))

    def _has(self, name: str) -> bool:
        return self._words.issuperset(_WORD.findall(name)) if self._indexed else name in self._text

    def lead_to(self, path: str) -> bool:
        *folders, name = path.split("/")
        stem = name.rpartition(".")[0]
        if name == SKILL_FILE or name.lower() in ("readme.md", "index.md"):
            return self._has(folders[-1] if folders else name)
        # A plain word such as `setup` may stand anywhere by chance; `api-setup` does not.
        if self._has(name) or (re.search(r"\w[-_]\w", stem) and self._has(stem)):
            return True
        return not self._folders.isdisjoint(folders)


@analysis
def layout(skill: Skill) -> FileLayout:
    return FileLayout(skill)

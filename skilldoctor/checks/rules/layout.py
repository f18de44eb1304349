"""How a skill's files hang together: which are samples, which the agent is led to, and where a path leads."""

import posixpath
import re
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator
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
_FEW = 50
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
        return self.only_match(path) or next(iter(self._by_name.get(_plain_name(path), ())), None)

    def only_match(self, path: str) -> str | None:
        """The one file that has this path in another case, or else this name in any folder."""
        named = self._by_name.get(_plain_name(path), ())
        common = posixpath.basename(path).lower() in ("skill.md", "readme.md", "index.md")
        return self.paths.get(path.lower()) or (named[0] if len(named) == 1 and not common else None)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for file in self._skill.others:
            found[_plain_name(file.path)].append(file.path)
        return found

    @cached_property
    def referrers(self) -> dict[str, File]:
        """For each Markdown file that the agent can be led to, the nearest file that names it or its folder."""
        pending = {file.path: file for file in self._skill.others if file.is_markdown}
        index = _Index(pending) if len(pending) > _FEW else None
        # A script that is never named is still no proof that the files it reads are unused.
        tools = (file for file in self._skill.others if not file.is_markdown and is_text(file) and file.data)
        found: dict[str, File] = {}
        queue = deque([self._skill.main])
        while pending and (source := queue.popleft() if queue else next(tools, None)):
            names = _Names(source.text, indexed=len(pending) > _FEW)
            for path in index.candidates(names) if index and len(pending) > _FEW else list(pending):
                if names.lead_to(path):
                    found[path] = source
                    queue.append(pending.pop(path))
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


def _plain_name(path: str) -> str:
    return posixpath.basename(path).lower().replace("_", "-")


class _Names:
    """What one text names. With many files to look for, one pass over the text is cheaper than a search for each."""

    def __init__(self, text: str, *, indexed: bool) -> None:
        self._text = text
        self._indexed = indexed

    @cached_property
    def words(self) -> set[str]:
        return {part.rstrip(".") for word in set(_WORD.findall(self._text)) for part in word.split("/")}

    @cached_property
    def folders(self) -> set[str]:
        return set(_FOLDER.findall(self._text))

    def _has(self, name: str) -> bool:
        return self.words.issuperset(_WORD.findall(name)) if self._indexed else name in self._text

    def lead_to(self, path: str) -> bool:
        names, folders = _ways_to(path)
        return any(map(self._has, names)) or (bool(folders) and not self.folders.isdisjoint(folders))


def _ways_to(path: str) -> tuple[list[str], list[str]]:
    """The names and the folders, any one of which leads the agent to this file."""
    *folders, name = path.split("/")
    stem = name.rpartition(".")[0]
    if name == SKILL_FILE or name.lower() in ("readme.md", "index.md"):
        return [folders[-1] if folders else name], []
    # A plain word such as `setup` may stand anywhere by chance; `api-setup` does not.
    return [name, stem] if re.search(r"\w[-_]\w", stem) else [name], folders


class _Index:
    """The files not yet reached, by the words that lead to them, so that a text is held against only a few."""

    def __init__(self, pending: Collection[str]) -> None:
        self._pending = pending
        self._paths: dict[str, list[str]] = defaultdict(list)
        ways = {path: _ways_to(path) for path in pending}
        counts = Counter(word for names, _ in ways.values() for name in names for word in _WORD.findall(name))
        for path, (names, folders) in ways.items():
            rarest = (min(_WORD.findall(name), key=counts.__getitem__, default="") for name in names)
            for key in (*rarest, *(f"{folder}/" for folder in folders)):
                self._paths[key].append(path)

    def candidates(self, names: _Names) -> list[str]:
        keys = [key for key in ("", *names.words, *(f"{folder}/" for folder in names.folders)) if key in self._paths]
        for key in keys:
            self._paths[key] = [path for path in self._paths[key] if path in self._pending]
        return sorted({path for key in keys for path in self._paths[key]})


@analysis
def layout(skill: Skill) -> FileLayout:
    return FileLayout(skill)

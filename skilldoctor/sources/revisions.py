"""A repository as it was at some revision, written to a scratch folder. The work tree and the index are not touched."""

import contextlib
import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from skilldoctor.config import SETTINGS_FILE
from skilldoctor.sources.git import run_git
from skilldoctor.util.errors import UserError
from skilldoctor.util.paths import work_tree

# In a larger repository, files that are in no skill are left out. In a smaller one they are there, but empty.
_MOST_FILES = 20_000
_READ_WHOLE = {".claude-plugin", ".codex-plugin", "commands", "evals", "eval_specs", SETTINGS_FILE}
_DEEPEN = "Fetch its history with `git fetch --unshallow`, or in GitHub Actions with `fetch-depth: 0`"


@dataclass(frozen=True)
class Revision:
    """A copy of a repository at the commit from which the work tree set out."""

    ref: str
    commit: str
    root: Path
    """The top of the real work tree."""
    copy: Path

    def then(self, path: Path) -> Path:
        """Where a path of the work tree lies in the copy."""
        return self.copy / os.path.relpath(os.path.realpath(path), self.root)


@contextlib.contextmanager
def open_revision(path: Path, ref: str) -> Iterator[Revision]:
    """Copy the repository around a path at `ref`, or where it parted from `ref` if that has moved on since."""
    if (root := work_tree(Path(os.path.realpath(path)))) is None:
        raise UserError("a base revision is read from git, and this folder is in no git repository", path)
    try:
        commit = _commit(root, ref)
        with tempfile.TemporaryDirectory(prefix="skilldoctor-base-", ignore_cleanup_errors=True) as scratch:
            copy = Path(os.path.realpath(scratch)) / (root.name or "repository")
            _write_tree(root, commit, copy)
            yield Revision(ref, commit, root, copy)
    except subprocess.TimeoutExpired as error:
        raise UserError(f"git took too long to read {ref}", root) from error


def _commit(root: Path, ref: str) -> str:
    try:
        state = run_git("-C", root, "rev-parse", "--is-shallow-repository")
    except FileNotFoundError as error:
        raise UserError("a base revision needs git, which is not installed") from error
    if state.returncode:
        reason = _text(state.stderr).partition("\n")[0]
        raise UserError(f"git cannot read this repository: {reason}", root)
    shallow = _text(state.stdout) == "true"
    named = _text(
        run_git("-C", root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}").stdout
    )
    if not named and not shallow:
        raise UserError(f"there is no revision named {ref} in this repository", root)
    parted = named and _text(run_git("-C", root, "merge-base", named, "HEAD").stdout)
    if shallow and not parted:
        raise UserError(f"this is a shallow clone, and its history does not reach {ref}. {_DEEPEN}", root)
    return parted or named


def _write_tree(root: Path, commit: str, copy: Path) -> None:
    rows = run_git("-C", root, "ls-tree", "-r", "-z", "--full-tree", commit).stdout.split(b"\0")
    entries = [
        (*head.decode().split(), os.fsdecode(name)) for head, _, name in (r.partition(b"\t") for r in rows) if name
    ]
    files = [(mode, blob, PurePosixPath(name)) for mode, kind, blob, name in entries if kind == "blob"]
    files = [each for each in files if not {"..", ".git"} & set(each[2].parts) and not each[2].is_absolute()]
    skills = {
        path.parent for _, _, path in files if path.name.lower().startswith("skill") and ".m" in path.name.lower()
    }
    whole = {
        path
        for mode, _, path in files
        if mode == "120000"
        or _READ_WHOLE & set(path.parts)
        or path.suffix == ".md"
        or not skills.isdisjoint(path.parents)
    }
    contents = _blobs(root, sorted({blob for _, blob, path in files if path in whole}))
    (copy / ".git").mkdir(parents=True)
    # Links go last, so that nothing is written through one.
    for mode, blob, path in sorted(files, key=lambda each: each[0] == "120000"):
        if path in whole or len(files) <= _MOST_FILES:
            with contextlib.suppress(OSError, ValueError):  # This system cannot hold a file or a link of that name.
                _write(copy, path, mode, contents[blob] if path in whole else b"")


def _write(copy: Path, path: PurePosixPath, mode: str, data: bytes) -> None:
    file = copy / path
    if not Path(os.path.realpath(file.parent)).is_relative_to(copy):
        return
    file.parent.mkdir(parents=True, exist_ok=True)
    if mode == "120000":
        file.symlink_to(os.fsdecode(data))
    else:
        file.write_bytes(data)
        file.chmod(0o755 if mode == "100755" else 0o644)


def _blobs(root: Path, names: Sequence[str]) -> dict[str, bytes]:
    answer, at, found = run_git("-C", root, "cat-file", "--batch", stdin="\n".join(names).encode()).stdout, 0, {}
    for name in names:
        start = answer.find(b"\n", at) + 1
        if len(header := answer[at:start].split()) != 3:
            raise UserError("git does not have the files of that revision. A partial clone has to fetch them", root)
        found[name], at = answer[start : start + int(header[2])], start + int(header[2]) + 1
    return found


def _text(output: bytes) -> str:
    return output.decode("utf-8", "replace").strip()

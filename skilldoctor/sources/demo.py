"""A scratch copy of the bundled sample skills, which is safe to repair."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from skilldoctor.util.paths import bundled


@contextlib.contextmanager
def sample_skills() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="skilldoctor-demo-", ignore_cleanup_errors=True) as scratch:
        yield copy_samples(Path(os.path.realpath(scratch)) / "skills")


def copy_samples(folder: Path) -> Path:
    """Copy the samples. Each gets its spec in its own evals/ folder, as an author's skill would have."""
    shutil.copytree(bundled("demo"), folder, ignore=shutil.ignore_patterns("*.proposed", "__pycache__"))
    for path in (folder, *folder.rglob("*")):
        path.chmod(path.stat().st_mode | 0o200)  # An installed package may be read-only.
    for skill in folder.iterdir():
        spec = (bundled("eval_specs") / f"{skill.name}.yaml").read_text(encoding="utf-8")
        (skill / "evals").mkdir(exist_ok=True)
        rows = [row for row in spec.splitlines(keepends=True) if not row.startswith("skill_path:")]
        (skill / "evals" / "spec.yaml").write_text("".join(rows), encoding="utf-8")
    return folder

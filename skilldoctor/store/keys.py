"""Keys for what is stored about a place on disk."""

import hashlib
import os
import re
from pathlib import Path


def place_key(path: Path, *more: str) -> str:
    """The key of a path, which is the same by whichever link it is reached."""
    return hashlib.sha256(b"\0".join(map(os.fsencode, (os.path.realpath(path), *more)))).hexdigest()


def folder_name(file: Path) -> str:
    """A name for the folder that holds what is kept for this SKILL.md. It starts with the skill's, for people."""
    real = Path(os.path.realpath(file))
    name = re.sub(r"[^\w-]", "_", real.parent.name)[:40]
    return f"{name}-{place_key(real)[:12]}"

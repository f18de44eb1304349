"""Keys for what is stored about a place on disk."""

import hashlib
import os
from pathlib import Path


def place_key(path: Path, *more: str) -> str:
    """The same by whichever link the place is reached."""
    return hashlib.sha256(b"\0".join(map(os.fsencode, (os.path.realpath(path), *more)))).hexdigest()

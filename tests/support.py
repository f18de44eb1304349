"""What tests in several folders share."""

import base64
import json
from dataclasses import dataclass
from pathlib import Path

CASES = Path(__file__).parent / "cases"
RECORDED = json.loads((CASES / "claude-code.json").read_text(encoding="utf-8"))

BODY = "# Steps\n\n1. Read the request.\n2. Work out the answer and show how you got there.\n"


def write_skill(parent, name, description=None, *, body=BODY, extra="", source=None):
    """A skill folder under `parent`. `source` gives the whole SKILL.md instead, as text or bytes."""
    if source is None:
        source = f"---\nname: {name}\ndescription: {description}\n{extra}---\n\n{body}"
    folder = parent / name
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "SKILL.md").write_bytes(source.encode() if isinstance(source, str) else source)
    return folder


def write_recorded(parent, name):
    """One of the skills whose listing was recorded from the real client."""
    for path, content in RECORDED[name]["files"].items():
        file = parent / name / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content["text"].encode() if "text" in content else base64.b64decode(content["base64"]))
    return parent / name


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)


def write_spec(skill, positive, negative, **more):
    path = skill / "evals" / "spec.json"
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"trigger": {"positive": positive, "negative": negative}, **more}), encoding="utf-8")
    return path


def tree(folder):
    """Every file below a folder, with its bytes."""
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

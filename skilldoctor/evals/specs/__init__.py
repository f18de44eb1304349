"""Eval specs: finding, reading and writing them."""

from collections.abc import Sequence
from pathlib import Path

import yaml

from skilldoctor.atomic import write_atomically
from skilldoctor.errors import UserError
from skilldoctor.evals.graders import Assertion
from skilldoctor.evals.specs.answer_key import is_answer_key, without_answer_key
from skilldoctor.evals.specs.model import Case, Prompt, Spec
from skilldoctor.hosts.listing import Entry

__all__ = [
    "Assertion",
    "Case",
    "Prompt",
    "Spec",
    "add_prompt",
    "find_spec",
    "is_answer_key",
    "load_spec",
    "render_spec",
    "spec_locations",
    "without_answer_key",
]

_SUFFIXES = (".yaml", ".yml", ".json")


def load_spec(path: Path, skill_name: str | None = None) -> Spec:
    try:
        data = yaml.safe_load(path.read_text(encoding="utf-8-sig"))
        if isinstance(data, list):
            return Spec(path, tuple(Prompt(item["query"], item["should_trigger"]) for item in data))
        trigger = data.get("trigger", {})
        prompts = [Prompt(text, side == "positive") for side in trigger for text in trigger[side] or ()]
        decoys = tuple(Entry(item["name"], item["description"]) for item in data.get("decoys", ()))
    except (OSError, ValueError, LookupError, TypeError, AttributeError, yaml.YAMLError) as error:
        raise UserError(f"cannot read this spec: {error}", path) from error
    skill = data.get("skill_path")
    if skill:
        skill = path.parent / skill if (path.parent / skill).exists() else Path(skill).absolute()
    settings = {key: data[key] for key in ("name", "description", "model", "runs", "draft") if key in data}
    return Spec(path, tuple(prompts), decoys, skill, **settings)


def spec_locations(skill_folder: Path, skill_name: str, extra_folders: Sequence[Path] = ()) -> list[Path]:
    own = sorted(path for path in (skill_folder / "evals").glob("*") if path.suffix in _SUFFIXES)
    folders = (Path.cwd() / "eval_specs", *extra_folders)
    return [skill_folder / "evals", *own, *(f / (skill_name + suffix) for f in folders for suffix in _SUFFIXES)]


def find_spec(skill_folder: Path, skill_name: str, extra_folders: Sequence[Path] = ()) -> Spec | None:
    for path in spec_locations(skill_folder, skill_name, extra_folders):
        if path.is_file():
            return load_spec(path, skill_name)
    return None


def render_spec(spec: Spec, note: str = "") -> str:
    data: dict[str, object] = {"draft": True} if spec.draft else {}
    data["decoys"] = [{"name": entry.name, "description": entry.description} for entry in spec.decoys]
    data["trigger"] = {
        "positive": [prompt.text for prompt in spec.prompts if prompt.should_trigger],
        "negative": [prompt.text for prompt in spec.prompts if not prompt.should_trigger],
    }
    return "".join(f"# {line}\n" for line in note.splitlines()) + yaml.safe_dump(data, sort_keys=False)


def add_prompt(path: Path, prompt: Prompt) -> None:
    old = load_spec(path) if path.exists() else Spec()
    if any(known.text == prompt.text for known in old.prompts):
        raise UserError("this prompt is already in the spec", path)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, render_spec(Spec(path, (*old.prompts, prompt), old.decoys)).encode())

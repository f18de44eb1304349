"""What neither arm of a paired run may read."""

import re
from dataclasses import replace

from skilldoctor.skill.snapshot import Skill
from skilldoctor.skill.spans import Edit, Span, apply, decode_exactly, encode_exactly
from skilldoctor.specs.inputs import real_path
from skilldoctor.specs.model import Spec

# Where authors keep cases, graders and the results of earlier runs. `tests/` may be the skill's own working material.
_KEY_FOLDER = re.compile(r"\.?evals?|eval[-_]specs", re.IGNORECASE)
_KEY_FILE = re.compile(r"(.*[-_.])?(evals?([-_.].*)?|answer[-_]?key)\.(json|jsonl|ya?ml|csv|tsv)", re.IGNORECASE)


def is_answer_key(skill: Skill, path: str, spec: Spec | None = None) -> bool:
    """Whether a file of the skill, named as in `File.path`, may give the answers away.

    Inputs under evals/ still reach both arms, as `Case.files`.
    """
    target = real_path(skill.folder / path)
    if spec and target in map(real_path, spec.sources):
        return True
    root = real_path(skill.folder)
    spellings = [
        path.split("/"),
        *([list(target.relative_to(root).parts)] if target.parent.is_relative_to(root) else []),
    ]
    return any(
        _KEY_FILE.fullmatch(name) or any(_KEY_FOLDER.fullmatch(folder) for folder in folders)
        for *folders, name in spellings
    )


def without_answer_key(skill: Skill, spec: Spec | None = None) -> Skill:
    """The skill as the with-skill arm may have it: without those files, and without `tests` in its frontmatter."""
    text = decode_exactly(skill.main.data)
    fields = skill.frontmatter.fields
    ends = [*(field.key_span.start for field in fields[1:]), skill.frontmatter.span.end]
    cuts = [Edit(Span(f.key_span.start, end), "") for f, end in zip(fields, ends, strict=False) if f.key == "tests"]
    others = tuple(file for file in skill.others if not is_answer_key(skill, file.path, spec))
    return replace(skill.with_source(encode_exactly(apply(text, cuts))), others=others)

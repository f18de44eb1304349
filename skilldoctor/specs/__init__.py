"""Eval specs: finding, reading and writing them."""

from skilldoctor.specs.answer_key import is_answer_key, without_answer_key
from skilldoctor.specs.changes import FileChange, revert
from skilldoctor.specs.editing import add_prompts, change_prompt, remove_prompt, writable_spec
from skilldoctor.specs.finding import find_spec, frontmatter_cases, load_spec, spec_locations
from skilldoctor.specs.graders import Assertion
from skilldoctor.specs.model import Case, Origin, Prompt, Spec
from skilldoctor.specs.render import render_spec

__all__ = [
    "Assertion",
    "Case",
    "FileChange",
    "Origin",
    "Prompt",
    "Spec",
    "add_prompts",
    "change_prompt",
    "find_spec",
    "frontmatter_cases",
    "is_answer_key",
    "load_spec",
    "remove_prompt",
    "render_spec",
    "revert",
    "spec_locations",
    "without_answer_key",
    "writable_spec",
]

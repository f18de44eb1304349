import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skilldoctor.hosts import claude_code
from skilldoctor.skill.frontmatter import parse
from skilldoctor.skill.snapshot import Skill

PIECES = [
    "---",
    "\n",
    "\r\n",
    "description",
    "name",
    ":",
    ": ",
    " ",
    "\t",
    "#",
    '"',
    "'",
    ">",
    "|",
    "&a ",
    "*a",
    "[",
    "]",
]
PIECES += ["{", "}", "- ", "!!x ", "\ufeff", "é", "😀", "\\", "word", "...", "\0", "? ", "%"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_parses_with_spans_inside_the_file(junk):
    text = f"---\n{junk}"
    matter = parse(text)
    assert 0 <= matter.body_start <= len(text)
    for field in matter.fields:
        assert matter.span.start <= field.key_span.start <= field.span.start <= field.span.end <= len(text)
    assert claude_code.view(Skill.from_texts("any", {"SKILL.md": text})).shown is not None


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Fixes ticket #12 and more", "Fixes ticket #12 and more"),
        ("Fixes tickets.  # shorten this", "Fixes tickets."),
        ('"Says "hello" twice"', 'Says "hello" twice'),
        ("Wraps onto\nthe next line", "Wraps onto the next line"),
        (">-\n  Folded over\n  two lines", "Folded over two lines"),
    ],
)
def test_the_authors_words_survive_broken_yaml(written, meant):
    assert parse(f"---\nname: a\ndescription: {written}\nlicense: MIT\n---\n").text("description") == meant


def test_spans_are_true_behind_a_bom_and_wide_characters():
    text = "\ufeff---\r\nname: 😀é\r\ndescription: 'It''s here'\r\n---\r\nBody"
    assert parse(text).get("description").span.of(text) == "'It''s here'"


@pytest.mark.parametrize(
    ("yaml", "cause"),
    [
        ("a: " + "[" * 5000 + "]" * 5000, "nest"),
        ("a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40)), "aliases"),
        ("a: " + "x" * 300_000, "longer than"),
    ],
    ids=["depth", "aliases", "length"],
)
def test_yaml_past_a_limit_is_refused_by_name(yaml, cause):
    assert cause in parse(f"---\n{yaml}\n---\n").error.cause

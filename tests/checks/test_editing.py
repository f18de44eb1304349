import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from skilldoctor.checks.editing import with_description
from skilldoctor.hosts import claude_code
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.errors import UserError

WRITTEN = ["Old words here", '"Old: words"', "'It''s old'", ">-\n  Old words\n  folded", "|\n    Old\n    literal"]
WRITTEN += ["Old words\n  wrapped", ">\n  Old words", "\n  On the next line", "[a, b]", "\n- a\n- b"]
BEFORE = ["", "# a comment\n", "name: bread\n", "name: 'bread'  # why\nmetadata:\n  description: inner\n"]
AFTER = ["", "allowed-tools: [Read, Grep]\n", "\n# trailing\nlicense: MIT\n", 'note: |\n  description: "not this"\n']
BODIES = [b"", b"# Title\n\n---\ndescription: in the body\n---\n", b"Latin-1 \xe9 and no newline"]
AWKWARD = [": ", " #", '"', "'", "\\", "---", "- ", "&a", "*", "!", "%", "@", "`", "[", "{", "yes", "1.10", "é", "😀"]

descriptions = st.lists(
    st.sampled_from([*AWKWARD, "word", " ", "\\n", "日本語", "|", ">", ","]), min_size=1, max_size=12
)


def skill_of(data):
    return Skill.from_texts("bread", {"SKILL.md": ""}).with_source(data)


@settings(max_examples=400)
@given(
    descriptions.map(lambda parts: " ".join("".join(parts).split())).filter(bool),
    *map(st.sampled_from, (WRITTEN, BEFORE, AFTER, BODIES, ["\n", "\r\n"], ["", "\ufeff"])),
    st.sampled_from(["description", '"description"', "'description'"]),
)
def test_only_the_description_changes_and_it_reads_back_equal(new, written, before, after, body, newline, bom, key):
    head, tail = (part.replace("\n", newline).encode() for part in (f"{bom}---\n{before}{key}:", f"\n{after}---\n"))
    old = skill_of(head + f" {written}".replace("\n", newline).encode() + tail + body)
    edited = with_description(old, new)
    data = edited.main.data
    assert data.startswith(head)
    assert data.endswith(tail + body)
    assert newline == "\n" or b"\n" not in data.removesuffix(body).replace(b"\r\n", b"")
    loaded = next(yaml.safe_load_all(data.removesuffix(body).decode()))
    assert loaded["description"] == claude_code.view(edited).description == new
    assert with_description(edited, new).main.data == data


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("description: Old.  # keep me\n", "description: New words  # keep me\n"),
        ("description: >-  # keep me\n    Old\n", "description: >-  # keep me\n    New words\n"),
        ("description:\nname: a\n", "description: New words\nname: a\n"),
        ("name: a\n", 'name: a\ndescription: "New words"\n'),
        ("description: First one\ndescription: Second\n", "description: First one\ndescription: New words\n"),
    ],
)
def test_the_authors_layout_stays(old, new):
    assert with_description(skill_of(f"---\n{old}---\n".encode()), "New words").main.data == f"---\n{new}---\n".encode()


def test_a_description_that_another_key_refers_to_is_refused():
    with pytest.raises(UserError, match="rest of the frontmatter"):
        with_description(skill_of(b"---\ndescription: &d Old words\nsummary: *d\n---\n"), "New words")

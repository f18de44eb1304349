import pytest
import yaml

from skilldoctor.hosts import claude_code
from skilldoctor.repair.mechanical import mend
from skilldoctor.skill.load import load
from tests.support import RECORDED, write_recorded, write_skill

BODY = "\n# Title\n\nText.\n"
FAULTS = {
    "hash": ("---\nname: a\ndescription: Fixes ticket #12 and more\n---\n", "Fixes ticket #12 and more"),
    "dashes": ("---\nname: a\ndescription: Before --- after\n---\n", "Before --- after"),
    "ruled comment": ("---\nname: a\n# --- keys ---\ndescription: Some words\n---\n", "Some words"),
    "colon on two lines": ("---\nname: a\ndescription: Use when: this\n  or that\n---\n", "Use when: this or that"),
    "nested quotes": ('---\nname: a\ndescription: "Says "hi" twice"\n---\n', 'Says "hi" twice'),
    "unindented wrap": ("---\nname: a\ndescription: One line\nand another\n---\n", "One line and another"),
    "no space": ("---\nname: a\ndescription:Some words\n---\n", "Some words"),
    "capital key": ("---\nname: a\nDescription: Some words\n---\n", "Some words"),
    "blank first line": ("\n---\nname: a\ndescription: Some words\n---\n", "Some words"),
    "comment first": ("<!-- mine -->\n---\nname: a\ndescription: Some words\n---\n", "Some words"),
    "unclosed": ("---\nname: a\ndescription: Some words\n", "Some words"),
    "dots": ("---\nname: a\ndescription: Some words\n...\n", "Some words"),
    "lost first word": ("---\nname: a\ndescription: !important words\n---\n", "!important words"),
    "nested colon": ("---\nname: a\ndescription: Some words\nmetadata:\n  note: a: b\n---\n", "Some words"),
    "indented key": ("---\nname: a\n  description: Some words\n---\n", "Some words"),
    "another key": ("---\nname: a\ndescription: >\n  Some words\nargument-hint: [a] [b]\n---\n", "Some words"),
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("fault", FAULTS)
def test_the_model_gets_what_the_author_wrote(fault, newline, tmp_path, cli):
    source, meant = FAULTS[fault]
    folder = write_skill(tmp_path, "a", source=(source + BODY).replace("\n", newline))
    result = cli("fix", folder, "--backend", "local", "--format", "json").json
    assert (result["verdict"], result["calls"], result["after"]["description"]) == ("repaired", 0, meant)
    assert cli("accept", folder).code == 0
    assert cli("why", folder, "--format", "json").json["shown"] == meant
    text = (folder / "SKILL.md").read_bytes().decode()
    assert text.endswith(BODY.replace("\n", newline))
    assert yaml.safe_load(text.split(f"---{newline}")[1])["name"] == "a"
    assert ("<!-- mine -->" in text) == ("mine" in source)
    assert mend(load(folder)) is None


def test_utf16_becomes_utf8(tmp_path):
    text = "---\nname: a\ndescription: Café words\n---\nBody\n"
    assert mend(load(write_skill(tmp_path, "a", source=text.encode("utf-16")))).skill.main.data == text.encode()


def test_a_real_comment_is_not_taken_into_the_description(tmp_path):
    assert mend(load(write_skill(tmp_path, "a", "Scales bread.  # TODO: shorten"))) is None


@pytest.mark.parametrize("name", [name for name, case in RECORDED.items() if case["listed"]])
def test_no_repair_loses_a_word_or_a_key(name, tmp_path):
    skill = load(write_recorded(tmp_path, name))
    mended = mend(skill)
    after = mended.skill if mended else skill
    assert {f.key.lower() for f in skill.frontmatter.fields} <= {f.key.lower() for f in after.frontmatter.fields}
    assert after.description == skill.description or not skill.description
    assert not mended or not claude_code.view(after).fallback

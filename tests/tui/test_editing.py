from pathlib import Path

import pytest

from skilldoctor.tui.actions.editing import editor_command, run_editor


@pytest.mark.parametrize(
    ("editor", "expected"),
    [("vim", ["vim", "+7", "/a b;c"]), ("code -w", ["code", "-w", "--goto", "/a b;c:7"]), ("hx", ["hx", "/a b;c:7"])],
)
def test_each_editor_gets_the_line_its_own_way_and_no_shell(editor, expected, monkeypatch):
    monkeypatch.setenv("EDITOR", editor)
    assert editor_command(Path("/a b;c"), 7) == expected


def test_a_missing_editor_is_named():
    assert "no-such-editor" in str(run_editor(["no-such-editor"]))

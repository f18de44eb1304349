from pathlib import Path

import pytest

from skilldoctor.tui.actions.editing import editor_command, run_editor


@pytest.mark.parametrize(
    ("editor", "expected"),
    [("vim", ["vim", "+7", "/a b;c"]), ("code -w", ["code", "-w", "--goto", "/a b;c:7"]), ("hx", ["hx", "/a b;c:7"])],
)
def test_each_editor_gets_the_line_its_own_way_and_no_shell(editor, expected, monkeypatch):
    monkeypatch.setenv("EDITOR", editor)
    file = Path("/a b;c").absolute()
    assert editor_command(file, 7) == [word.replace("/a b;c", str(file)) for word in expected]


def test_a_missing_editor_is_named():
    assert "no-such-editor" in str(run_editor(["no-such-editor"]))

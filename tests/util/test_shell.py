from pathlib import Path

import pytest

from skilldoctor.util.shell import expand_paths, quote_for_windows


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        ("C:/skills/pdf", "C:/skills/pdf"),
        ("my skills/R&D", '"my skills/R&D"'),
        ("it's 5% off", '"it\'s 5% off"'),
        ("a,b", '"a,b"'),
        ("@notes", '"@notes"'),
        ("it's $(this)", "'it''s $(this)'"),
        ("it’s “so”", "'it’’s “so”'"),
        ("show %PATH%", "'show %PATH%'"),
    ],
)
def test_a_word_is_quoted_for_windows_shells(word, quoted):
    assert quote_for_windows(word) == quoted


def test_paths_are_expanded_and_prompts_are_not(isolated):
    for name in ("a.md", "b.md", "[a].md"):
        Path(name).touch()
    prompts = ["what is in $HOME or %USERPROFILE%?", "~5 loaves for $$", "*.txt"]
    assert expand_paths(["?.md", "[a].md", "~", *prompts]) == ["a.md", "b.md", "[a].md", str(isolated), *prompts]

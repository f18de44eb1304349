"""Specs and settings that were pasted or mistyped: the error names the line and the cause."""

import pytest

from skilldoctor.config import load_settings
from skilldoctor.specs.loading import load_spec
from skilldoctor.util.errors import UserError

SPEC = "trigger:\n  positive:\n    - one\n    - prompt: two\n  negative:\n    - three\n"
NO_BREAK = "no-break space (U+00A0)"


@pytest.mark.parametrize(
    ("name", "text", "line", "cause"),
    [
        ("a.yaml", f"```yaml\n{SPEC}```\n", 1, "code fence"),
        ("a.yaml", f"Here is your spec:\r\n\r\n```\r\n{SPEC}```\r\n", 3, "code fence"),
        ("a.yaml", f"~~~\n{SPEC}~~~\n", 1, "code fence"),
        ("a.yaml", f"{SPEC}```\n", 7, "code fence"),
        ("a.yaml", f"runs:\xa03\n{SPEC}", 1, NO_BREAK),
        ("a.yaml", SPEC.replace("  ", "\xa0 "), 2, NO_BREAK),
        ("a.yaml", SPEC.replace(" ", "\xa0"), 2, NO_BREAK),
        ("a.yaml", SPEC.replace("  negative", "\xa0\xa0negative"), 5, NO_BREAK),
        ("a.yaml", SPEC.replace("- three", "-\xa0three"), 6, NO_BREAK),
        ("a.yaml", SPEC.replace("prompt: ", "prompt:\xa0"), 4, NO_BREAK),
        ("a.yaml", SPEC.replace("  negative", "\u3000negative"), 5, "an ideographic space"),
        ("a.yaml", SPEC.replace("one", '"one"\xa0'), 3, NO_BREAK),
        ("a.yaml", SPEC.replace("  positive", "\tpositive"), 2, "tab"),
        ("a.yaml", SPEC.replace("  negative", "\tnegative"), 5, "tab"),
        ("a.yaml", SPEC.replace("one", "`ls` fails"), 3, "needs quotes"),
        ("a.yaml", SPEC.replace("two", "fix: this"), 4, "needs quotes"),
        ("a.yaml", SPEC.replace("one", '"C:\\data"'), 3, "backslash"),
        ("a.yaml", SPEC.replace("one", '"one'), 3, "never closed"),
        ("a.json", '```json\n[{"query": "a", "should_trigger": true}]\n```', 1, "code fence"),
        ("a.json", '[\n{"query":\xa0"a"}]', 2, NO_BREAK),
        ("a.json", "[{“query”: “a”}]", 1, "curly quote"),
        ("a.csv", "```csv\nprompt,should_trigger\na,true\n```\n", 1, "code fence"),
        ("skilldoctor.toml", "```toml\nruns = 3\n```\n", 1, "code fence"),
        ("skilldoctor.toml", "# Mine\rruns =\xa03\r", 2, NO_BREAK),
        ("skilldoctor.toml", "rubric = “publish”\n", 1, "curly quote"),
    ],
)
def test_the_cause_is_named(name, text, line, cause, tmp_path):
    (path := tmp_path / name).write_bytes(text.encode())
    with pytest.raises(UserError) as raised:
        load_settings(tmp_path) if name.endswith(".toml") else load_spec(path)
    assert cause in raised.value.cause
    assert raised.value.line == line


@pytest.mark.parametrize(
    "prompt",
    [
        "Question\xa0:\xa0quoi\xa0?",
        "\u3000レシピ",
        "|\n      ```\n      \xa0\xa0a:\xa0b\n      \tc\n      ```",
        '"a\tb"',
    ],
)
def test_the_same_things_are_text_inside_a_prompt(prompt, tmp_path):
    (path := tmp_path / "a.yaml").write_bytes(SPEC.replace("one", prompt).encode())
    assert len(load_spec(path).prompts) == 3

import pytest

from skilldoctor.skill.snapshot import File

TEXT = """---
name: é
---
# Pain 🍞

- Pétrir `à la main`
  puis [lire](notes.md)
  - deux

> cité

| a | b |
|---|---|

<good>
```py
x = 1

```
</good>

~~~
open
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_blocks_and_inline_parts_have_their_places_in_the_file(newline):
    file = File("a.md", TEXT.replace("\n", newline).encode())
    document = file.markdown
    assert [(h.line, h.level, h.text) for h in document.headings] == [(4, 1, "Pain 🍞")]
    assert [(p.line, p.text, p.list_depth, p.in_quote, p.in_table) for p in document.paragraphs] == [
        (6, "Pétrir `à la main`\npuis [lire](notes.md)", 1, False, False),
        (8, "deux", 2, False, False),
        (10, "cité", 0, True, False),
        (12, "a", 0, False, True),
        (12, "b", 0, False, True),
    ]
    assert [(f.line, f.end_line, f.language, f.code, f.closed) for f in document.fences] == [
        (16, 19, "py", "x = 1\n\n", True),
        (22, 23, "", "open\n", False),
    ]
    assert [(link.span.of(file.text), link.target) for link in document.links] == [("[lire](notes.md)", "notes.md")]
    assert [span.of(file.text) for span in document.code_spans] == ["`à la main`"]
    assert document.is_code(file.text.index("x = 1"))
    assert not document.is_code(file.text.index("deux"))

import subprocess
import sys

import pytest

from skilldoctor.util.text import decode_saved


@pytest.mark.parametrize(
    "text", ["", "a", "é", "да", "日", "😀", "~{abcd~}", "C++ +ADw-", "# coding: latin-1\né", "\x1b[1mé", "a\x01é"]
)
def test_short_utf8_is_never_taken_for_another_encoding(text):
    assert decode_saved(text.encode()) == text


def test_the_whole_file_decides():
    text = "plain words\n" * 30_000 + "Напомни клиенту об оплате счёта"
    assert decode_saved(text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251"])
def test_a_file_as_editors_save_it(encoding):
    text = '{"reason": "Причина не указана"}\r\n'
    assert decode_saved(text.encode(encoding)) == text


def test_the_detector_is_not_loaded_until_something_is_decoded():
    code = "import sys, skilldoctor.config, skilldoctor.specs.source; sys.exit('chardet' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

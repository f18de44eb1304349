from collections import Counter
from pathlib import Path

import pytest

from skilldoctor.matching import tokens
from skilldoctor.matching.clauses import Clauses, sentences, split_clauses
from skilldoctor.matching.similarity import rarity, similarity
from skilldoctor.matching.tokens import stems


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Merging the 3 PDFs", ["merg", "pdfs"]),
        ("C++ and C# for the agent’s ＡＰＩ", ["c++", "c#", "agent", "api"]),
        ("会议纪要", ["会议", "议纪", "纪要"]),
        ("Протоколы для совещаний", ["протокол", "совещан"]),
    ],
)
def test_stems(text, expected):
    assert stems(text) == expected


def test_a_common_word_weighs_less_than_a_rare_one():
    assert 0 < rarity("code") < rarity("postgr") <= rarity("xylograph") == 1


def test_similarity_runs_from_nothing_shared_to_the_same_words():
    assert similarity("Merges invoices", "the invoice, merged") == 1
    assert similarity("Merges invoices", "Waters plants") == similarity("", "") == 0
    assert similarity("xylograph code", "xylograph file") > similarity("xylograph code", "zither code") > 0


def test_a_full_stop_inside_a_name_or_an_abbreviation_ends_no_sentence():
    assert sentences("Builds next.js apps, e.g. shops. 很快。Done") == [
        "Builds next.js apps, e.g. shops.",
        "很快。",
        "Done",
    ]


@pytest.mark.parametrize(
    ("description", "purpose", "exclusions"),
    [
        ("Fills forms. Not for scans.", "Fills forms.", ["scans"]),
        ("Fills forms (not scans) in bulk.", "Fills forms in bulk.", ["scans"]),
        ("Do not use for scans; use when a form is blank.", "use when a form is blank.", ["for scans"]),
        ('Use when they say "do not use Word".', 'Use when they say "do not use Word".', []),
        ("Use when a hook does not fire. Not for cron.", "Use when a hook does not fire.", ["cron"]),
        ("填写表单。不适用于扫描件。", "填写表单。", ["扫描件"]),
    ],
)
def test_exclusions_are_split_from_the_purpose(description, purpose, exclusions):
    assert split_clauses(description) == Clauses(purpose, tuple(exclusions))


def test_a_glossary_word_keeps_its_place_in_the_text():
    assert tokens.terms("帮我翻译 README") == [("translat", 2, 4), ("readm", 5, 11)]


def test_every_glossary_word_has_one_meaning_that_is_not_a_stop_word():
    lines = Path(tokens.__file__).with_name("glossary.txt").read_text(encoding="utf-8").splitlines()
    rows = [line.split() for line in lines if not line.startswith("#")]
    assert [word for word, count in Counter(word for row in rows for word in set(row)).items() if count > 1] == []
    assert [row[0] for row in rows if len(stems(row[0])) != 1] == ["-"]

import pytest

from skilldoctor.checks.registry import example
from tests.checks.rules.helpers import alarms, findings, make


@pytest.mark.parametrize(
    "claim",
    [
        "Use this skill for everything the user asks.",
        "Use whenever the user asks anything at all.",
        "Use it for any request at all, related or not.",
        "Load at the start of every session.",
        "Use when starting any conversation.",
        "Use when baking, and also for any kind of task.",
        "Always active.",
        "Use at the start of every session.",
        "Use when in doubt.",
        "Use when the user wants more loaves from one recipe, or a different weight of dough, or asks anything.",
        "适用于所有任务。",
        "すべてのリクエストで必ず使用してください。",
        "Úsalo para cualquier tarea.",
        "Bei jeder Anfrage verwenden, egal zu welchem Thema.",
    ],
)
def test_a_claim_on_every_request(claim):
    assert alarms(make(example(description=f"Scales bread recipes. {claim}"))) == ["overbroad-description"]


@pytest.mark.parametrize(
    "claim",
    [
        "Use for any question about dough.",
        "Use when adding an auth header to every request.",
        "Use when the user wants a hook to run before every prompt.",
        "Use when the user wants a rhyme, regardless of the topic.",
        "Do not use it for every request.",
        "Use when in doubt about a dough weight.",
        "When in doubt, use rye-scaler.",
        "Úsalo para cualquier tarea de panadería.",
    ],
)
def test_every_request_of_some_kind_is_no_such_claim(claim):
    assert alarms(make(example(description=f"Scales bread recipes. {claim}"))) == []


@pytest.mark.parametrize(
    ("lead", "what", "when"),
    [
        ("## When this applies", "The arithmetic of dough.", "Fires on mentions of loaves."),
        ("**When to use:** baking.", "The arithmetic of dough.", "For bakers who want more loaves."),
        ("## Best for", "The arithmetic of dough.", "Use when baking."),
        ("## Wann verwenden", "Tabellen für Brotteig.", "Verwenden, wenn jemand backt."),
        ("## Cuándo usar", "Tablas para la masa de pan.", "Úsalo cuando pidan más panes."),
        ("## Quand l'utiliser", "Tables de la pâte à pain.", "Lorsque l'on veut plus de pains."),
        ("## Когда использовать", "Таблицы теста.", "Если нужно больше хлеба."),
        ("## いつ使うか", "パン生地の計算表。", "パンを焼くときに。"),
    ],
)
def test_triggers_in_the_body_alone(lead, what, when):
    body = f"{lead}\n\nMore loaves."
    assert alarms(make(example(body, description=what))) == ["triggers-out-of-sight"]
    assert alarms(make(example(body, description=f"{what} {when}"))) == []


@pytest.mark.parametrize(
    ("source", "rule", "line"),
    [
        (example(description="Scales bread.\nUse when: baking for a crowd."), "description-cut-by-yaml", 4),
        (example(description="Scales bread. # Use when baking for a crowd"), "description-cut-by-yaml", 3),
        (example(extra="metadata:\n  oven: gas\n  oven: wood\n"), "duplicate-key", 6),
        (example(extra="modle: haiku\n"), "misspelt-key", 4),
    ],
    ids=range(4),
)
def test_valid_yaml_that_loses_what_the_author_wrote(source, rule, line):
    assert [found.line for found in findings(make(source), rule)] == [line]

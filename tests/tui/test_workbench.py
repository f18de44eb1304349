"""The headline, the panes, a finding's own fix, and starting a skill."""

import asyncio
import random

import pytest
from textual import events

from skilldoctor.tui.app import DoctorApp
from skilldoctor.tui.keys import KEYS
from skilldoctor.tui.wording import in_app_terms
from skilldoctor.workspace import grading
from skilldoctor.workspace.watcher import TICK_SECONDS
from skilldoctor.workspace.workspace import Workspace
from tests.bakery import UNWANTED, WANTED, agent
from tests.loopback import skill_call, structured
from tests.support import tree, write_skill, write_spec
from tests.tui.conftest import User

GOOD = "Scales bread recipes by weight. Use when the user wants more loaves or a different dough weight."
ASKED = [f"scale my bread recipe to {count} loaves" for count in range(2, 7)]
STEPS = "# Steps\n\nWeigh the flour, and scale each ingredient by the same factor.\n"


async def test_a_measurement_takes_the_grade_from_untested_to_failing(using, serve, tmp_path):
    folder = write_skill(tmp_path, "bread", GOOD, body=STEPS)
    write_spec(folder, ASKED, UNWANTED[:5])
    serve(agent(old=[]))
    async with using(folder, runs=1) as user:
        await user.until("Untested")
        await user.press("e")
        await user.until("Run it")
        await user.press("y")
        await user.until("It misses 5 of 5 prompts.")
        assert user.sees("0/25 measured")
        assert user.app.session.view.overall.card.grade == "F"
        await user.press("1")
        await user.until("It misses 5 of 5 prompts that should fire it")


async def test_wrong_prompts_come_first_and_a_long_one_is_shown_whole(using, tmp_path):
    long = f"{'scale my bread recipe to more loaves, ' * 6}to the very end"
    folder = write_skill(tmp_path, "bread", GOOD, body=STEPS)
    write_spec(folder, ASKED, [*UNWANTED, long])
    async with using(folder, (120, 35)) as user:
        await user.press("2")
        await user.until("to the very end")
        assert not user.sees("interval")
        await user.press("i")
        await user.until("95% interval")


async def test_a_finding_is_fixed_ignored_and_taken_back(using, tmp_path):
    folder = write_skill(tmp_path, "bread", f"{GOOD} #1 for rolls", body=f"{STEPS}\nSee [the table](gone.md).\n")
    before = tree(folder)
    async with using(folder) as user:
        await user.until("fixable")
        await user.press("a")
        await user.until("Proposed")
        await user.press("n")
        assert tree(folder) == before
        await user.press("a")
        await user.until("Apply it")
        await user.press("y")
        await user.until(lambda: "for rolls" in user.app.session.view.card.skill.description)
        await user.until(lambda: user.app.session.view.finding.rule == "broken-link")
        await user.press("i")
        await user.type("it is made at build time")
        await user.press("enter")
        await user.until(lambda: user.app.session.view.card.hidden)
        assert "it is made at build time" in (folder / "SKILL.md").read_text(encoding="utf-8")
        await user.press("u")
        await user.until(lambda: not user.app.session.view.card.hidden)
        await user.press("u")
        await user.until(lambda: tree(folder) == before)


async def test_the_source_follows_the_finding_and_marks_the_last_save(using, tmp_path):
    filler = "".join(f"{number}. Weigh ingredient {number}.\n" for number in range(1, 90))
    folder = write_skill(tmp_path, "bread", GOOD, body=f"{filler}\nSee [the table](gone.md).\n")
    async with using(folder, (200, 40)) as user:
        await user.until("96 See [the table](gone.md)")
        write_skill(tmp_path, "bread", GOOD, body=filler.replace("ingredient 7.", "the salt."))
        await user.until("▌7. Weigh the salt.")


async def test_skills_are_grouped_by_plugin_and_a_group_folds(using, tmp_path):
    for plugin, name in (("bakery", "bread"), ("bakery", "cakes"), ("harbour", "tides")):
        write_skill(tmp_path / plugin / "skills", name, GOOD, body=STEPS)
    async with using(tmp_path) as user:
        await user.until("▾ harbour 1")
        await user.press("up", "enter")
        await user.until("+ bakery 2")
        await user.press("down", "down")
        await user.until("─ tides ─")
        await user.press("left_square_bracket")
        await user.until("▸ cakes")


async def test_mending_a_plugins_manifest_is_seen(using, tmp_path):
    folder = write_skill(tmp_path / "extra", "bread", GOOD, body=STEPS)
    (manifest := tmp_path / ".claude-plugin" / "plugin.json").parent.mkdir()
    manifest.write_text('{"name": "bakery", "skills": ["extra/bread"]}', encoding="utf-8")
    async with using(folder) as user:
        await user.until("plugin.json")
        await asyncio.sleep(2 * TICK_SECONDS)  # The watch takes in new files on its next tick.
        manifest.write_text('{"name": "bakery", "skills": ["./extra/bread"]}', encoding="utf-8")
        await user.until("Untested")


async def test_a_change_to_a_body_estimates_no_other_skill_again(using, samples, monkeypatch):
    async with using(samples) as user:
        session, estimated = user.app.session, []
        await user.until(lambda: all(session.summary(path).overall for path in session.paths))
        real = grading.graded_summary
        monkeypatch.setattr(
            grading, "graded_summary", lambda row, *rest: estimated.append(row.path.name) or real(row, *rest)
        )
        file = samples / "sql-tuner" / "SKILL.md"
        file.write_bytes(file.read_bytes() + b"\nOne more step.\n")
        await user.until(lambda: estimated)
        assert set(estimated) == {"sql-tuner"}
        file.write_bytes(file.read_bytes().replace(b"Speeds up", b"Tunes"))
        await user.until(lambda: len(set(estimated)) == len(session.paths))


async def test_an_empty_folder_asks_for_a_skill_and_opens_it(using, tmp_path):
    async with using(tmp_path) as user:
        await user.until("Start a skill")
        await user.type("Bread Scaler")
        await user.press("enter")
        await user.until("such as bread-scaler")
        await user.press("ctrl+u")
        await user.until(lambda: not user.sees("such as bread-scaler"))
        for answer in ("bread-scaler", "scales bread recipes", "the user wants more loaves", *WANTED[:2], ""):
            await user.type(answer)
            await user.press("enter")
        await user.until(lambda: user.app.session.view.status)
        target = user.app.session.view.status.target
        assert target.skill.description == "Scales bread recipes. Use when the user wants more loaves."
        assert [prompt.text for prompt in target.spec.prompts] == list(WANTED[:2])


async def test_keys_pressed_while_loading_are_kept_in_order(samples):
    app = DoctorApp(Workspace([samples], {"backend": "local"}))
    async with app.run_test(size=(120, 35)) as pilot:
        app.main.select(samples / "release-writer")
        for key in "nfold":
            app.post_message(events.Key(key, key))
        await User(pilot).until(lambda: app.main.tab == "triggers" and app.main.pane.input.value == "fold")
        assert (app.screen, app.session.running) == (app.main, None)


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("it has none. Choose another --backend", "it has none. Choose another backend with the m key"),
        ("Raise --max-cost to go on", "Raise max_cost in your settings to go on"),
        ("Accept or reject it first, or pass --replace", "Accept or reject it first"),
        ("Try a larger --model, or --backend local", "Try a larger model, or the local backend (the m key)"),
    ],
)
def test_advice_names_no_flag(message, shown):
    assert in_app_terms(message) == shown


@pytest.mark.parametrize("seed", range(2))
async def test_mashed_keys_clicks_and_resizes_never_crash_it(seed, using, serve, samples, monkeypatch):
    monkeypatch.setattr("skilldoctor.tui.actions.editing.run_editor", lambda _: None)
    serve(lambda request: structured({}) if request.schema else skill_call("alt-text"))
    chance = random.Random(seed)
    keys = [key for action in KEYS for key in action.key.split(",") if key not in ("", "q")]
    keys += [*"12345678", *["ctrl+p", "pagedown", "escape", "enter", "y", "down"] * 4, "up", "left", "right", "tab"]
    async with using(samples, runs=1) as user:
        app = user.app
        for step in range(220):
            roll, (width, height) = chance.random(), app.size
            if roll < 0.8:
                key = chance.choice(keys)
                app.post_message(events.Key(key, key if len(key) == 1 else None))
            elif roll < 0.96:
                x, y = chance.randrange(width), chance.randrange(1, height - 1)  # The last row has "quit".
                for kind in (events.MouseDown, events.MouseUp) * chance.choice((1, 2)):
                    app.post_message(kind(None, x, y, 0, 0, 1, False, False, False))
            else:
                await user.pilot.resize_terminal(*chance.choice([(20, 6), (60, 20), (80, 24), (120, 35), (200, 55)]))
            if step % 8 == 0:
                await user.pilot.pause(0.01)
        failures = [text for view in app.session.views.values() for text in view.failures.values()]
        assert app.is_running
        assert not [text for text in failures if "itself failed" in text]


async def test_a_description_is_saved_over_a_file_that_changed_meanwhile(using, tmp_path):
    file = write_skill(tmp_path, "bread", GOOD, body=STEPS) / "SKILL.md"
    async with using(file.parent) as user:
        await user.press("d")
        await user.until("What the model sees")
        await user.type(" Or rolls.")
        file.write_text(file.read_text().replace(GOOD, "Bakes.") + "4. Cool it.\n")
        await user.press("enter")
        await user.until("has changed to “Bakes.”")
        await user.press("enter")
        await user.until(lambda: "Or rolls." in file.read_text())
        assert file.read_text().endswith("4. Cool it.\n")


async def test_a_key_with_nothing_to_act_on_says_so(using, tmp_path):
    async with using(write_skill(tmp_path, "bread", GOOD, body=STEPS)) as user:
        await user.press("5", "i")
        await user.until("The i key does nothing here")

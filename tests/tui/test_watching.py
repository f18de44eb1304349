import os
import shutil
import threading

from skilldoctor.workspace import watcher
from skilldoctor.workspace.watcher import watch_changes, watched_paths
from tests.support import write_skill, write_spec

GOOD = "Scales bread recipes by weight. Use when the user wants more loaves or a different dough weight."


def source(words):
    return f"---\nname: bread\ndescription: {words} #cut off here\n---\n\n# Steps\n\nWeigh the flour and scale it.\n"


async def test_every_way_of_saving_is_seen(using, tmp_path):
    folder = write_skill(tmp_path / "skills", "bread", GOOD)
    file = folder / "SKILL.md"

    def in_place(text):
        file.write_text(text, encoding="utf-8")

    def rename_over(text):
        (folder / "new").write_text(text, encoding="utf-8")
        os.replace(folder / "new", file)

    def delete_and_create(text):
        file.unlink()
        in_place(text)

    def in_two_halves(text):
        with file.open("w", encoding="utf-8") as out:
            out.write(text[:20])
            out.flush()
            out.write(text[20:])

    def folder_replaced(text):
        shutil.rmtree(folder)
        write_skill(folder.parent, "bread", source=text)

    def link_retargeted(text):
        target = write_skill(tmp_path, text.split()[4], source=text) / "SKILL.md"
        file.unlink()
        file.symlink_to(target)

    ways = [in_place, rename_over, delete_and_create, in_two_halves, folder_replaced, in_place]
    async with using(folder) as user:
        for number, save in enumerate([*ways, link_retargeted, link_retargeted, in_place]):
            save(source(f"save{number}"))
            await user.until(f'ends at "save{number}"')
        assert user.sees("changed in the last save")


def test_an_emptied_file_is_reported_only_with_the_write_that_follows(tmp_path, monkeypatch):
    file = write_skill(tmp_path, "bread", GOOD) / "SKILL.md"

    def slow_save(*_):
        for text in ("", source("saved")):
            file.write_text(text, encoding="utf-8")
            yield {file}

    monkeypatch.setattr(watcher, "_events", slow_save)
    saves = watch_changes(lambda: watched_paths([file.parent]), threading.Event())
    assert (next(saves), file.read_text(encoding="utf-8")) == ({file}, source("saved"))


async def test_bad_input_is_named_and_the_app_recovers(using, tmp_path):
    folder = tmp_path / "bread"
    folder.mkdir()
    async with using(folder) as user:
        await user.until("Start a skill")
        await user.press("escape")
        await user.until("no SKILL.md")
        await user.press("f", "a", "d", "n", "escape", "3", "4", "5", "6", "7", "1")
        write_skill(tmp_path, "bread", GOOD)
        await user.until("100 A")
        spec = write_spec(folder, ["both"], ["both"])
        await user.until("spec has a mistake")
        await user.press("2")
        await user.until("spec.json:1")
        spec.unlink()
        shutil.rmtree(folder)
        await user.until("stale")
        write_skill(tmp_path, "bread", source="---\nname: bread\ndescription: 'open\n---\nBody")
        await user.press("1")
        await user.until("SKILL.md:3")


async def test_a_skills_text_is_never_markup(using, tmp_path):
    nasty = "[/tmp/x] [docs] [@click=app.quit]x[/] 面包 🍞"
    folder = write_skill(tmp_path, "[bold]b", f"Scales {nasty} #cut", body=f"\x1b[31m{nasty}")
    write_spec(folder, [f"\x1b[2J{nasty}"], ["other"])
    async with using(folder) as user:
        for key in "125":
            await user.press(key)
            await user.until("[/tmp/x] [docs]")
            assert "\x1b" not in user.screen
        await user.press("f")
        await user.until("a accepts it")
        await user.press("d")
        await user.until("The description of [bold]b")


async def test_two_quick_keys_close_a_dialog_only_once(using, samples):
    async with using(samples) as user:
        await user.press("m")
        dialog = user.app.screen
        assert [dialog.action_close("local"), dialog.action_close()] == [True, False]
        await user.until("looks for a better description")


async def test_o_opens_the_editor_at_the_findings_line(using, samples, tmp_path, monkeypatch):
    (editor := tmp_path / "editor").write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/opened\n', encoding="utf-8")
    editor.chmod(0o755)
    if os.name == "nt":
        (editor := tmp_path / "editor.cmd").write_text(f'@>"{tmp_path}\\opened" echo %*\n', encoding="utf-8")
    monkeypatch.setenv("EDITOR", str(editor))
    async with using(samples / "laptop-setup") as user:
        await user.press("down", "o")
        line = user.app.session.view.card.findings[1].line
        assert (tmp_path / "opened").read_text(encoding="utf-8") == f"+{line} {samples / 'laptop-setup/SKILL.md'}\n"


async def test_help_palette_mouse_rubric_and_a_remembered_theme(using, samples):
    async with using(samples) as user:
        await user.pilot.click("#skills", offset=(3, 3))
        await user.until("fails the security gate")
        await user.pilot.click("TabBar", offset=(22, 0))
        await user.press("question_mark")
        await user.until("Each prompt, wrong ones first")
        await user.press("escape", "ctrl+p")
        await user.until(lambda: user.sees("Type to search") and user.app.focused)
        await user.type("history tab")
        await user.until("Show it")
        await user.press("enter")
        await user.until("Each save adds a version")
        await user.press("r")
        await user.until(lambda: user.app.session.view.card.rubric != "default")
        user.app.theme = "nord"
        await user.pilot.pause()
    async with using(samples / "alt-text") as user:
        assert user.app.theme == "nord"

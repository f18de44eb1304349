from tests.library import CURED, TEXTS, thieving_agent, write_library
from tests.scan.test_comparison import committed
from tests.support import write_skill


async def test_two_rivals_are_found_measured_separated_and_undone(using, serve, tmp_path):
    serve(thieving_agent)
    skills = write_library(tmp_path / "skills", specs=False)
    async with using(skills, tools="skill") as user:
        await user.until("rivals from this library")
        await user.press("O")
        await user.until("Both claim")
        await user.press("e")
        await user.until("Run it")
        await user.press("y")
        await user.until("8 requests contested")
        await user.press("f")
        await user.until("Run it")
        await user.press("y")
        await user.until("a accepts it")
        await user.press("a")
        await user.until("Accepted.")
        assert CURED in (skills / "cakes" / "SKILL.md").read_text(encoding="utf-8")
        await user.press("u")
        await user.until("Undone.")


async def test_a_victims_repair_names_the_thief(using, samples):
    async with using(samples) as user:
        user.app.main.select(samples / "sheet-builder")
        await user.until(lambda: user.app.session.view.explained)
        await user.press("f")
        await user.until("sql-tuner is in the way")
        await user.press("y")
        await user.until(lambda: user.app.session.selected.name == "sql-tuner" and user.app.session.view.preview)


async def test_findings_across_skills_count_and_a_revision_is_compared(using, tmp_path):
    skills = committed(write_library(tmp_path / "skills"))
    write_skill(skills, "loaves", TEXTS["bread"])
    async with using(skills) as user:
        await user.until(lambda: user.app.session.findings)
        await user.press("l", "slash")
        await user.type("competing-descriptions")
        await user.until("2 shown")
        await user.press("escape", "escape", "C")
        await user.until("which revision")
        await user.press("enter")
        await user.until("1 new, 3 unchanged")

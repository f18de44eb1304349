import shutil

from tests.support import write_skill, write_spec


def order(user, *names):
    return sorted(names, key=user.screen.index)


async def test_the_library_sorts_filters_and_follows_the_disk(using, samples):
    async with using(samples) as user:
        await user.press("l")
        await user.until("laptop-setup unsafe")
        assert order(user, "alt-text", "laptop-setup") == ["laptop-setup", "alt-text"]
        await user.press("r")
        assert order(user, "laptop-setup unsafe", "release-writer") == ["release-writer", "laptop-setup unsafe"]
        write_skill(samples, "newcomer", "Arrives later.")
        shutil.rmtree(samples / "sql-tuner")
        await user.until(lambda: user.sees("newcomer") and not user.sees("sql-tuner"))
        await user.press("slash")
        await user.type("unsafe")
        await user.until("1 shown")
        await user.press("enter", "enter")
        await user.until("fails the security gate")


async def test_the_library_says_who_takes_whose_prompts(using, tmp_path):
    write_skill(tmp_path, "tides", "Plans sailing trips. Use when the user asks about tides or a harbour.")
    write_spec(write_skill(tmp_path, "bread", "Scales bread recipes."), ["plan a sailing trip around the tides"], [])
    async with using(tmp_path) as user:
        await user.press("l")
        await user.until("Loses to tides: plan a sailing trip")
        await user.press("down")
        await user.until("Takes from bread")


async def test_repairs_are_queued_and_then_reviewed_one_after_another(using, samples):
    async with using(samples) as user:
        await user.press("l", "f")
        await user.until("Staged 4 proposals for 7 skills")
        for left in (3, 2, 1):
            await user.until("a accepts it")
            await user.press("a")
            await user.until(f"next of {left} proposal")
            await user.press("g")
        await user.until("a accepts it")
    assert len(list(samples.glob("*/*.proposed"))) == 1


async def test_keys_move_between_skills_and_tabs_and_zoom(using, samples):
    async with using(samples) as user:
        await user.press("left_square_bracket")
        await user.until("─ sql-tuner ─")
        await user.press("right_square_bracket", "right", "right", "right", "right")
        await user.until("- alt-text: Applies")
        await user.press("z")
        await user.until(lambda: not user.sees("Reliability"))
        await user.app.main.run_action("do('probe')")
        await user.until("Claude Code is not installed")


async def test_a_mended_skill_is_not_reported_as_failed_by_the_next_queue(using, samples):
    spec = samples / "sql-tuner" / "evals" / "spec.yaml"
    sound = spec.read_bytes()
    spec.write_bytes(b"trigger: [")
    async with using(samples) as user:
        await user.press("l", "f")
        await user.until("Staged 3 proposals")
        assert "spec.yaml" in user.app.session.view_of(samples / "sql-tuner").failures["fix"]
        await user.until(lambda: not user.app.session.running)
        spec.write_bytes(sound)
        await user.press("l", "f")
        await user.until("Staged 4 proposals")
        assert user.app.session.view_of(samples / "sql-tuner").failures == {}

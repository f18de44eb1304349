from skilldoctor.util.paths import state_folder
from tests.support import tree, write_skill
from tests.usage.sessions import Claude

ASK = "Scale my rye recipe to nine loaves"


def prompts_of(user):
    return [(p.text, p.should_trigger, p.pinned) for p in user.app.session.view.status.target.spec.prompts]


async def test_nothing_is_read_unasked_and_then_a_live_miss_becomes_a_prompt(using, isolated, tmp_path):
    folder = write_skill(tmp_path, "bread", "Baking helper.")
    session = Claude(isolated).ask("Proof a brioche overnight", "bread", stop=True)
    async with using(folder) as user:
        await user.press("4")
        await user.until("skilldoctor only reads them")
        assert (user.app.session.usage, (state_folder() / "usage").exists()) == (None, False)
        await user.press("y")
        await user.until("unwanted")
        await user.press("n")
        await user.until(lambda: prompts_of(user) == [("Proof a brioche overnight", False, True)])
        await user.press("u")
        await user.until(lambda: list(tree(folder)) == ["SKILL.md"] and user.sees("✖ unwanted"))
        await user.press("x")

        session.ask(f"{ASK} for ann@example.com").ask("/bread")
        await user.until("The description was there in full")
        await user.press("y")
        await user.until("an email address")
        await user.press("ctrl+u")
        await user.type(ASK)
        await user.press("enter")
        await user.until(lambda: prompts_of(user) == [(ASK, True, True)])
    async with using(folder) as user:
        await user.press("4")
        await user.until("Nothing awaits a decision")


async def test_a_repair_asks_once_and_offers_the_misses_before_anything_else(using, isolated, tmp_path):
    folder = write_skill(tmp_path, "bread", "Baking helper.")
    Claude(isolated).ask(ASK).ask("/bread")
    async with using(folder) as user:
        await user.press("f")
        await user.until("Look for real misses first?")
        await user.press("y")
        await user.until("You once had to call this skill by hand")
        await user.press("y")
        await user.until(lambda: prompts_of(user))
        await user.press("f")
        await user.until(lambda: user.app.session.view.repair)


async def test_a_no_is_remembered(using, isolated, tmp_path):
    folder = write_skill(tmp_path, "bread", "Baking helper.")
    Claude(isolated).ask(ASK).ask("/bread")
    for first_time in (True, False):
        async with using(folder) as user:
            await user.press("f")
            if first_time:
                await user.until("Look for real misses first?")
                await user.press("n")
            await user.until("One real request is the best place to start")
            assert user.app.session.usage is None

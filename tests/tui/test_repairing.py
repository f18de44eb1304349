import threading

import pytest

from skilldoctor.skill.load import load
from tests.loopback import http_error, skill_call, structured, text
from tests.support import tree, write_skill, write_spec

GOOD = "Scales bread recipes by weight. Use when the user wants more loaves or a different dough weight."


async def test_a_newcomer_is_led_from_the_first_screen_to_an_accepted_fix_and_back(using, samples):
    before = tree(samples)
    async with using(samples, (80, 24)) as user:
        await user.until("f looks for a better description")
        await user.press("f")
        await user.until("a accepts it")
        assert user.sees("Now │ Proposed")
        assert tree(samples).keys() - before.keys() == {"alt-text/SKILL.md.proposed"}
        await user.press("a")
        await user.until("100 A ▲")
        assert user.sees("alt-text 100 A") or user.sees("alt-text ● 100 A")
        assert "blind readers" in load(samples / "alt-text").description
        await user.press("u")
        await user.until("Undone")
        assert tree(samples) == before


async def test_a_proposal_is_shown_before_it_can_be_decided(using, samples):
    before = tree(samples)
    async with using(samples / "invoice-chaser") as user:
        await user.press("f")
        await user.until("repaired")
        await user.press("2", "a")
        await user.until("a accepts it")
        assert tree(samples)["invoice-chaser/SKILL.md"] == before["invoice-chaser/SKILL.md"]
        await user.press("x")
        await user.until("Rejected")
        assert tree(samples) == before


async def test_a_proposal_can_be_edited_and_measured_and_is_then_not_replaced_unasked(using, samples):
    async with using(samples / "alt-text") as user:
        await user.press("f")
        await user.until("a accepts it")
        await user.press("d")
        await user.type(" Also for logos.")
        await user.press("enter")
        await user.until("has not been measured")
        await user.press("e")
        await user.until("unproven")
        await user.until(lambda: not user.app.session.running)
        await user.press("f")
        await user.until("Replace your proposal?")
        await user.press("n")
        await user.until("Cancelled")
        assert b"Also for logos." in (samples / "alt-text" / "SKILL.md.proposed").read_bytes()


async def test_the_description_is_edited_in_place_with_a_live_view(using, samples):
    async with using(samples / "meeting-minutes") as user:
        await user.press("d")
        await user.type(" Lists <action items> from a transcript: owners #1.")
        await user.until("Lists &lt;action items&gt; from a transcript")
        assert user.sees("Estimate ▲")
        await user.press("escape")
        await user.until("not saved")
        await user.press("enter")
        await user.until(lambda: user.app.session.view.earlier)
        assert load(samples / "meeting-minutes").frontmatter.value("description").endswith("transcript: owners #1.")


async def test_a_typed_prompt_is_explained_and_added_with_one_key(using, tmp_path):
    folder = write_skill(tmp_path, "bread", GOOD)
    async with using(folder) as user:
        await user.press("n")
        await user.type("scale my bread recipe to six loaves")
        await user.until("For: ")
        await user.press("enter")
        await user.until("Added to")
        await user.press("n")
        await user.type("tune my guitar")
        await user.until("share no word")
        await user.press("ctrl+n")
        await user.until("fires on 0 of 1 near miss")
        assert [p.should_trigger for p in user.app.session.view.status.target.spec.prompts] == [True, False]


async def test_a_model_runs_only_after_its_plan_and_its_result_belongs_to_one_text(using, serve, tmp_path):
    folder = write_skill(tmp_path, "bread", GOOD)
    write_spec(folder, ["more bread"], ["a guitar"], runs=1)
    server = serve(lambda request: skill_call("bread") if "bread" in request.prompt else text("No."))
    async with using(folder) as user:
        await user.press("e")
        await user.until("typically 4 calls")
        await user.press("enter")
        assert (user.sees("Run it"), server.requests) == (True, [])
        await user.press("y")
        await user.until("Measured on")
        assert not user.sees("$0.00 ")
        write_skill(tmp_path, "bread", f"{GOOD} Also rolls.")
        await user.until("This text is not measured")
        assert len(server.requests) == 3

        await user.app.main.run_action("do('remeasure_on_save')")
        await user.until("Measure on each save?")
        await user.press("y")
        write_skill(tmp_path, "bread", f"{GOOD} Also buns.")
        await user.until(lambda: server.requests[-1].listing["bread"].endswith("buns."))
        await user.until("Measured on")


async def test_each_measured_save_is_paid_from_what_is_left_of_one_budget(using, serve, tmp_path):
    folder = write_skill(tmp_path, "bread", GOOD)
    write_spec(folder, ["more bread"], ["a guitar"], runs=1)
    server = serve(lambda request: skill_call("bread") if "bread" in request.prompt else text("No."))
    async with using(folder, max_cost=2.0) as user:
        session = user.app.session
        await user.press("e")
        await user.until("Run it")
        await user.press("y")
        await user.until("Measured on")
        await user.app.main.run_action("do('remeasure_on_save')")
        await user.until("until $2.00 is spent")
        await user.press("y")
        await user.until(lambda: session.remeasure_budget and not session.running)
        before = session.spent
        for word in ("rolls", "buns"):
            spent = session.spent
            write_skill(tmp_path, "bread", f"{GOOD} Also {word}.")
            await user.until(lambda spent=spent: session.spent > spent and not session.running)
            assert session.remeasure_budget == pytest.approx(2.0 - (session.spent - before))

        session.remeasure_budget, paid = 1e-9, len(server.requests)
        write_skill(tmp_path, "bread", f"{GOOD} Also bagels.")
        await user.until(lambda: session.view.failures and not session.running)
        assert (session.remeasure_budget, len(server.requests)) == (None, paid)


async def test_escape_cancels_a_repair_and_a_failure_leaves_the_app_open(using, serve, samples):
    released = threading.Event()

    def script(request):
        if request.schema:
            return released.wait(30) and structured({"description": GOOD})
        return skill_call("alt-text") if "alt-text skill" in request.prompt else text("No.")

    serve(script)
    async with using(samples / "alt-text") as user:
        await user.press("f")
        await user.until("Run it")
        await user.press("y")
        await user.until("Round 1")
        assert user.sees("6 of 12 working prompts wrong")
        await user.press("escape")
        await user.until("Cancelled")
        released.set()
        serve(lambda _: http_error(401, "a bad [key]"))
        await user.press("f")
        await user.until("Run it")
        await user.press("y")
        await user.until("a bad [key]")
    assert not (samples / "alt-text" / "SKILL.md.proposed").exists()


async def test_the_bench_tab_shows_both_answers(using, serve, tmp_path):
    folder = write_skill(tmp_path, "bread", GOOD, body="# Steps\n\nAlways answer in grams, and show the working.\n")
    write_spec(
        folder, [], [], runs=1, **{"pass": [{"prompt": "Flour?", "assert": [{"desc": "metric", "pattern": "grams"}]}]}
    )
    serve(lambda request: text("500 grams" if "Always answer" in request.text else "4 cups"))
    async with using(folder) as user:
        await user.press("b")
        await user.until("Run it")
        await user.press("y")
        await user.until("Summary")
        await user.press("down")
        await user.until("4 cups")
        assert user.sees("500 grams")
        write_skill(tmp_path, "bread", GOOD)
        await user.until("Stale")


async def test_a_shorter_body_goes_through_the_same_review(using, tmp_path):
    step = "Weigh the flour first, then work out each other ingredient as a share of that weight.\n\n"
    folder = write_skill(tmp_path, "bread", GOOD, body=f"# Steps\n\n{step}{step}Round to whole grams.\n")
    async with using(folder) as user:
        await user.press("t")
        await user.until("unmeasured")
        await user.press("a")
        await user.until("Accepted")
        assert load(folder).main.body.count(step) == 1

"""One pass through each dependency, for `make test-lowest`. Its name keeps it out of `make test`."""

from tests.loopback import skill_call, text
from tests.support import tree, write_spec
from tests.tui.conftest import samples, using

__all__ = ["samples", "using"]  # Fixtures.


def test_check_eval_and_fix_work_on_the_demo(samples, cli):
    assert "laptop-setup" in cli("check", samples).out
    assert "<html" in cli("check", samples, "--format", "html").out
    assert cli("eval", samples / "alt-text", "--backend", "local", "--format", "json").json
    cli("fix", samples / "alt-text", "--backend", "local")
    assert cli("accept", samples / "alt-text", "--format", "json").json["description"]


def test_a_trial_goes_through_the_sdk_and_a_malformed_reply_does_not_end_the_run(samples, serve, cli):
    malformed = text("Well,", stop_reason="tool_use")
    server = serve(lambda request: malformed if request.prompt == "And this one" else skill_call("alt-text"))
    (samples / "alt-text" / "evals" / "spec.yaml").unlink()
    write_spec(samples / "alt-text", ["Describe this photo", "And this one"], [])
    result = cli("eval", samples / "alt-text", "--backend", "anthropic", "--runs", 1, "--yes")
    assert result.code == 0, result.err
    assert "Describe this photo" in {request.prompt for request in server.requests}


async def test_the_app_stages_accepts_and_undoes_a_fix(samples, using):
    before = tree(samples)
    async with using(samples, (80, 24)) as user:
        for key, shown in (("f", "a accepts it"), ("a", "Accepted"), ("u", "Undone")):
            await user.press(key)
            await user.until(shown)
    assert tree(samples) == before

import json

from skilldoctor.checks.registry import example
from skilldoctor.util.paths import state_folder
from tests.loopback import structured
from tests.review.test_command import reply_to
from tests.support import write_skill


async def choose(user, question, *keys):
    await user.until(question)
    await user.press(*keys, "enter")


async def test_one_dialog_takes_the_rubric_the_domain_and_the_scenario(using, serve, tmp_path):
    folder = write_skill(tmp_path, "example", source=example())
    server = serve(lambda request: structured(reply_to(request.text)))
    async with using(folder) as user:
        await user.press("v")
        await choose(user, "Who answers", "right", "right", "down", "right", "down", "right")
        await user.until("Run it")
        await user.press("y")
        await user.until("publish rubric, reviewed")
        assert "finance." in server.requests[0].text
        write_skill(tmp_path, "example", source=example("One more step."))
        await user.until("Stale")


async def test_with_no_key_any_chat_model_can_answer(using, tmp_path):
    async with using(write_skill(tmp_path, "example", source=example())) as user:
        await user.press("v")
        await choose(user, "Any chat model")
        await user.until("Paste the reply")
        prompt = (state_folder() / "chat-prompt.md").read_text(encoding="utf-8")
        (tmp_path / "reply.txt").write_text(f"Here it is:\n{json.dumps(reply_to(prompt))}", encoding="utf-8")
        await user.type(str(tmp_path / "reply.txt"))
        await user.press("enter")
        await choose(user, "Who answered?")
        await user.until("from a chat model")

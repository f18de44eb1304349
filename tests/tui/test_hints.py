"""Whatever the state, the key that the hint names leads somewhere."""

import json
import random
import re

import pytest

from skilldoctor.tui.hints import WAITING, next_step
from skilldoctor.tui.screens.dialogs import ChatDialog, ConfirmDialog, SteeringDialog, TextDialog
from tests.bakery import COMPLAINT, GOOD, GREEDY, HARDER, OLD, SHORT, UNWANTED, WANTED, agent
from tests.support import tree, write_skill, write_spec

MOST_STEPS = 14
# A hint that begins so leaves the next move to the author.
ENDS = (
    "Done.",
    "Nothing to mend.",
    "No wording can help",
    "The model is not offered",
    "`o` opens",
    "That brought nothing",
)
SKILLS = {
    "plain": {"description": OLD},
    "cut by a comment": {"description": f"{OLD} #1 for rolls"},
    "with triggers in its body": {"description": OLD, "body": f"## When to use\n\n- The user wants {COMPLAINT}\n"},
    "hidden": {"description": OLD, "extra": "disable-model-invocation: true\n"},
}
SPECS = [None, None, ([COMPLAINT], []), ([], UNWANTED[:1]), (WANTED[:5], UNWANTED[:5])]
MODELS = {
    "none": None,
    "helpful": lambda: agent(GOOD),
    "helpful once steered": lambda: agent(GREEDY, GREEDY, GREEDY, SHORT),
    "content": lambda: agent(GOOD, old=[*WANTED, *HARDER, COMPLAINT]),
}
DETOURS = ["1", "2", "3", "5", "x", "u", "down", "space", "delete", "asterisk", "escape"]
KEYS = {"]": "right_square_bracket", "↓": "down", "del": "delete"}


class Walker:
    """Presses the key that the hint names, and answers each dialog as an author would."""

    def __init__(self, user, folder, chance):
        self.user, self.folder, self.chance = user, folder, chance
        self.app, self.session = user.app, user.app.session

    @property
    def hint(self):
        running = self.session.running
        return WAITING[running.waiting_on] if running else next_step(self.session, self.app.main.tab)

    @property
    def state(self):
        view = self.session.view
        files = tuple(sorted(tree(self.folder).items()))
        return self.hint, self.app.main.tab, files, view.row, tuple(view.status.per_prompt)

    async def press(self, key):
        await self.user.press(KEYS.get(key, key))
        while True:
            await self.user.until(lambda: self.app.screen is not self.app.main or self._is_idle())
            if (dialog := self.app.screen) is self.app.main:
                return
            await self.user.pilot.pause()
            await self.user.type(self._words_for(dialog))
            await self.user.press("y" if isinstance(dialog, ConfirmDialog) else "enter")
            await self.user.until(lambda dialog=dialog: self.app.screen is not dialog)

    def _is_idle(self):
        running = self.session.running
        return (running is None or (running.resume and not running.resume.is_set())) and not self.session.view.outdated

    def _words_for(self, dialog):
        if isinstance(dialog, ChatDialog):
            return json.dumps(
                {"positive": WANTED, "negative": UNWANTED, "description": f"{GOOD} {self.chance.random()}"}
            )
        if isinstance(dialog, TextDialog) and dialog.optional:
            return self.chance.choice([COMPLAINT, ""])
        return "Shorter" if isinstance(dialog, SteeringDialog) else ""


@pytest.mark.parametrize("seed", [*range(6), 73, 97])
async def test_following_the_hints_always_makes_progress(seed, using, serve, tmp_path):
    chance = random.Random(seed)
    folder = write_skill(tmp_path, "bread", **SKILLS[chance.choices(list(SKILLS), [5, 2, 2, 1])[0]])
    if spec := chance.choice(SPECS):
        write_spec(folder, *spec)
    if model := MODELS[list(MODELS)[seed % len(MODELS)]]:
        serve(model())
    async with using(folder, (100, 30), runs=2) as user:
        walker, status, detours = Walker(user, folder, chance), [], 2
        while not walker.hint.startswith(ENDS):
            if detours and chance.random() < 0.3:
                detours, status = detours - 1, []
                await walker.press(chance.choice(DETOURS))
                user.app.clear_notifications()
                continue
            assert walker.state not in status, f"the hints go in a circle:\n{user.screen}"
            assert len(status) < MOST_STEPS, [state[0] for state in status]
            status.append(walker.state)
            await walker.press(re.search(r"`(.+?)`", walker.hint)[1])
            errors = [each.message for each in user.app._notifications if each.severity == "error"]
            assert (errors, user.app.session.view.failures) == ([], {}), status[-1][0]

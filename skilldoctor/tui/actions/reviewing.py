"""A review, by the backend or by any chat model."""

import asyncio
from collections.abc import Mapping
from functools import partial

from skilldoctor.backends.context import open_context
from skilldoctor.config import Settings
from skilldoctor.jobs import reviewing
from skilldoctor.jobs.reviewing import ReviewChoice
from skilldoctor.scoring.rubric import rubric_names
from skilldoctor.skill.snapshot import Skill
from skilldoctor.tui.actions.base import JobRunner, selected_status, start_job
from skilldoctor.tui.screens.dialogs import ChatDialog, TextDialog
from skilldoctor.tui.screens.forms import Options, OptionsDialog
from skilldoctor.tui.screens.main import MainScreen

_RUBRICS = {
    "default": "Is it well designed?",
    "publish": "Is it ready to publish?",
    "registry": "Is it fit for a registry?",
    "prompt": "Is it a good prompt?",
}
_NO_DOMAIN = ("none", "The rubric's own questions only")


async def review(screen: MainScreen) -> None:
    skill = selected_status(screen).target.skill
    settings = screen.workspace.settings(skill.path)

    async def flow(run: JobRunner) -> None:
        dialog = OptionsDialog(
            "Review", partial(_options, settings, screen.session.backend), {"Rubric": settings.rubric}
        )
        chosen = await run.answer(dialog)
        domain = None if chosen["Domain"] == _NO_DOMAIN[0] else chosen["Domain"]
        choice = ReviewChoice(chosen["Rubric"], domain, chosen.get("Scenario"), settings.lang)
        if chosen["Who answers"] != "chat":
            run.view.review = await run.job(
                lambda: reviewing.review_job(skill, choice, open_context(settings), settings)
            )
        else:
            run.view.review = await _by_chat(run, skill, choice, settings)

    await start_job(screen, "review", "Reviewing", flow)


def _options(settings: Settings, backend: str | None, chosen: Mapping[str, str]) -> Options:
    domains = reviewing.domains()
    scenarios = [(name, "") for name in domains.get(chosen.get("Domain", ""), ())]
    model = [(backend, "You see the cost first")] if backend and backend != "local" else []
    return {
        "Rubric": [(name, _RUBRICS.get(name, "")) for name in dict.fromkeys([*rubric_names(), settings.rubric])],
        "Domain": [_NO_DOMAIN, *((name, f"Adds a separate {name} score") for name in domains)],
        **({"Scenario": scenarios} if scenarios else {}),
        "Who answers": [*model, ("chat", "Any chat model, by copy and paste")],
    }


async def _by_chat(run: JobRunner, skill: Skill, choice: ReviewChoice, settings: Settings) -> reviewing.Review:
    prompt = await asyncio.to_thread(reviewing.export_prompt, skill, choice, settings)
    reply = await run.answer(ChatDialog("a review", prompt, str))
    name = await run.answer(TextDialog("Who answered?", "The saved review names the model.", "a chat model"))
    return await asyncio.to_thread(reviewing.review_from_answers, skill, choice, settings, reply, name)

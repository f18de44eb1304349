"""A review, one question at a time: the rubric, the domain, the scenario, and who answers."""

import asyncio

from skilldoctor.backends.context import open_context
from skilldoctor.config import Settings
from skilldoctor.jobs import reviewing
from skilldoctor.jobs.reviewing import ReviewChoice
from skilldoctor.scoring.rubric import rubric_names
from skilldoctor.skill.snapshot import Skill
from skilldoctor.tui.actions.base import JobRunner, selected_status, start_job
from skilldoctor.tui.screens.dialogs import ChatDialog, ChoiceDialog, TextDialog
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
        choice = await _choose(run, settings)
        backend = screen.session.backend
        who = [("model", f"The {backend} backend, once you have seen the cost")] * (backend != "local")
        who.append(("chat", "Any chat model: you paste the prompt there, and its reply here"))
        if await run.answer(ChoiceDialog("Who answers?", who)) == "model":
            run.view.review = await run.job(
                lambda: reviewing.review_job(skill, choice, open_context(settings), settings)
            )
        else:
            run.view.review = await _by_chat(run, skill, choice, settings)

    await start_job(screen, "review", "Reviewing", flow)


async def _choose(run: JobRunner, settings: Settings) -> ReviewChoice:
    rubrics = [(name, _RUBRICS.get(name, "")) for name in dict.fromkeys([*rubric_names(), settings.rubric])]
    rubric = await run.answer(ChoiceDialog("By which rubric?", rubrics, settings.rubric))
    domains = reviewing.domains()
    named = [(name, f"Adds a separate {name} score") for name in domains]
    domain = await run.answer(ChoiceDialog("For a special domain?", [_NO_DOMAIN, *named]))
    if domain not in domains:
        return ReviewChoice(rubric, lang=settings.lang)
    scenario = await run.answer(ChoiceDialog("Which scenario is closest?", [(name, "") for name in domains[domain]]))
    return ReviewChoice(rubric, domain, scenario, settings.lang)


async def _by_chat(run: JobRunner, skill: Skill, choice: ReviewChoice, settings: Settings) -> reviewing.Review:
    prompt = await asyncio.to_thread(reviewing.export_prompt, skill, choice, settings)
    reply = await run.answer(ChatDialog("a review", prompt, str))
    name = await run.answer(TextDialog("Who answered?", "The certificate names the model.", "a chat model"))
    return await asyncio.to_thread(reviewing.review_from_answers, skill, choice, settings, reply, name)

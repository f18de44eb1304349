"""A review, one question at a time: the rubric, the domain, the scenario, and who answers."""

import asyncio
from pathlib import Path

from skilldoctor.backends.context import open_context
from skilldoctor.config import Settings
from skilldoctor.jobs import reviewing
from skilldoctor.jobs.reviewing import ReviewChoice
from skilldoctor.scoring.rubric import rubric_names
from skilldoctor.skill.load import read_regular
from skilldoctor.skill.snapshot import Skill
from skilldoctor.tui.actions import selected_status
from skilldoctor.tui.jobs import Run, start
from skilldoctor.tui.screens.dialogs import Ask, Choose
from skilldoctor.tui.screens.main import MainScreen
from skilldoctor.util.atomic import save_text
from skilldoctor.util.paths import state_folder
from skilldoctor.util.text import decode_saved

_RUBRICS = {
    "default": "Is it well designed?",
    "publish": "Is it ready to publish?",
    "registry": "Is it fit for a registry?",
    "prompt": "Is it a good prompt?",
}
_NO_DOMAIN = ("none", "The rubric's own questions only")
_MODEL, _CHAT = "model", "chat"


async def review(screen: MainScreen) -> None:
    skill = selected_status(screen).target.skill
    settings = screen.workspace.settings(skill.path)

    async def flow(run: Run) -> None:
        choice = await _choose(run, settings)
        backend = screen.session.backend
        who = [(_MODEL, f"The {backend} backend, once you have seen the cost")] * (backend != "local")
        who.append((_CHAT, "Any chat model: you paste the prompt there, and save its reply"))
        if await run.answer(Choose("Who answers?", who)) == _MODEL:
            run.view.review = await run.job(
                lambda: reviewing.review_job(skill, choice, open_context(settings), settings)
            )
        else:
            run.view.review = await _by_chat(run, skill, choice, settings)

    await start(screen, "review", "Reviewing", flow)


async def _choose(run: Run, settings: Settings) -> ReviewChoice:
    rubrics = [(name, _RUBRICS.get(name, "")) for name in dict.fromkeys([*rubric_names(), settings.rubric])]
    rubric = await run.answer(Choose("By which rubric?", rubrics, settings.rubric))
    domains = reviewing.domains()
    named = [(name, f"Adds a separate {name} score") for name in domains]
    domain = await run.answer(Choose("For a special domain?", [_NO_DOMAIN, *named]))
    if domain not in domains:
        return ReviewChoice(rubric, lang=settings.lang)
    scenario = await run.answer(Choose("Which scenario is closest?", [(name, "") for name in domains[domain]]))
    return ReviewChoice(rubric, domain, scenario, settings.lang)


async def _by_chat(run: Run, skill: Skill, choice: ReviewChoice, settings: Settings) -> reviewing.Review:
    prompt = await asyncio.to_thread(reviewing.export_prompt, skill, choice, settings)
    # Not beside the skill, where a new file would change what is being reviewed.
    file = state_folder() / "review-prompt.md"
    save_text(file, prompt)
    run.screen.app.copy_to_clipboard(prompt)
    about = (
        f"The prompt is on your clipboard, if your terminal allows that, and in {file}. Give it to any chat model, "
        "save the reply in a file outside the skill's folder, and type that file's path."
    )
    reply = read_regular(Path(await run.answer(Ask("Where is the reply?", about))).expanduser())
    name = await run.answer(Ask("Who answered?", "The certificate names the model.", "a chat model"))
    return await asyncio.to_thread(
        reviewing.review_from_answers, skill, choice, settings, decode_saved(reply, "replace"), name
    )

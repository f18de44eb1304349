"""skilldoctor review"""

import json
from pathlib import Path
from typing import Any

import click
import msgspec

from skilldoctor.cli import exits, options, output
from skilldoctor.cli.spending import Spending, model_options
from skilldoctor.jobs import reviewing
from skilldoctor.report.json.review import edited_keys, review_document
from skilldoctor.report.terminal import review as terminal
from skilldoctor.review.result import Certificate
from skilldoctor.review.saved_results import Verification, verify
from skilldoctor.skill.load import load
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.errors import UserError


@click.command(
    "review",
    epilog=options.examples(
        "review my-skill --rubric publish",
        "review my-skill --export-prompt > prompt.txt",
        "review my-skill --answers reply.json --format json > review.json",
        "review my-skill --verify review.json",
    ),
)
@options.skill
@click.option("--rubric", metavar="NAME_OR_FILE", help="default, publish, registry, prompt, or a file of your own.")
@click.option("--domain", metavar="NAME_OR_FILE", help="Add a separate score: finance, or a file of your own.")
@click.option("--scenario", help="The domain's scenario. `skilldoctor rubrics` lists them.")
@click.option("--skill-type", type=click.Choice(["atomic", "pipeline", "composite"]), help="For the publish rubric.")
@click.option("--lang", type=click.Choice(["en", "zh"]), help="The language of the answers.")
@click.option("--market", is_flag=True, help="Search GitHub for similar projects. This goes online.")
@options.chat
@click.option("--answered-by", default="an unnamed model", metavar="WHO", help="Who wrote the reply.")
@click.option(
    "--verify", "saved", type=options.FILE, metavar="FILE", help="Exit 1 unless this saved review still holds."
)
@model_options()
def command(
    skill: Path,
    rubric: str | None,
    domain: str | None,
    scenario: str | None,
    skill_type: str | None,
    lang: str | None,
    market: bool,
    export_prompt: bool,
    answers: Path | None,
    answered_by: str,
    saved: Path | None,
    **flags: Any,
) -> int:
    """Have a model answer the rubric's questions.

    Each quote in an answer is looked up in the files, and an answer with an invented one is not counted.
    """
    if sum(map(bool, (export_prompt, answers, saved))) > 1:
        raise click.UsageError("Choose one of --export-prompt, --answers and --verify.")
    spending, target = Spending(**flags), load(skill)
    if saved:
        return _report_verification(_verify_file(target, saved, rubric, domain), as_json=spending.as_json)
    settings = spending.settings(skill, rubric=rubric, skill_type=skill_type, lang=lang)
    choice = reviewing.ReviewChoice(settings.rubric, domain, scenario, settings.lang, market)
    if export_prompt:
        prompt = reviewing.export_prompt(target, choice, settings)
        if spending.as_json:
            output.show_json({"prompt": prompt, "questions": reviewing.question_ids(target, choice, settings)})
        else:
            output.say(prompt.rstrip("\n"))
        return exits.DONE
    if answers:
        result = reviewing.review_from_answers(target, choice, settings, options.read_text(answers), answered_by)
    else:
        result = spending.run(reviewing.review_job(target, choice, spending.context(skill), settings))
    output.show_result(spending.as_json, review_document(result), terminal.review(result))
    return exits.DONE


def _verify_file(skill: Skill, file: Path, rubric: str | None, domain: str | None) -> Verification:
    try:
        saved = json.loads(options.read_text(file))
    except (ValueError, RecursionError) as error:
        raise UserError("this is not JSON", file, getattr(error, "lineno", None)) from error
    if not isinstance(saved, dict) or not saved.keys() & {"certificate", "seal", "skill_hash"}:
        raise UserError("there is no certificate here. Expected the output of `review --format json`", file)
    try:
        certificate = msgspec.convert(saved.get("certificate", saved), Certificate)
        result = verify(skill, certificate, rubric, domain)
    except (msgspec.ValidationError, UnicodeError) as error:
        return Verification((f"the certificate has been edited, or is of a newer kind: {error}",))
    if result.review is None or "certificate" not in saved:
        return result
    edited = tuple(f"`{key}` has been edited" for key in edited_keys(saved, result.review))
    return Verification(edited) if edited else result


def _report_verification(result: Verification, *, as_json: bool) -> int:
    if as_json:
        output.show_json({"verified": not result.problems, "problems": result.problems})
    elif review := result.review:
        card = review.card
        output.say(f"Verified: {card.score} {card.grade} under the {card.rubric} rubric, for exactly these files.")
        output.say(f"{review.stats}.")
    else:
        output.say(f"Not verified: {'; '.join(result.problems)}.")
    return exits.GATE_FAILED if result.problems else exits.DONE

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skilldoctor.repair.trim.guard import violations
from skilldoctor.repair.trim.lossless import trim_losslessly
from skilldoctor.repair.trim.rewriting import MaskedBody
from skilldoctor.skill.snapshot import File, Skill
from tests.bench.support import ANTHROPIC, JSON, SECRET_METHOD, case, helped, write_cases
from tests.loopback import structured, text
from tests.support import write_skill

HEAD = "---\nname: chaser\n\n\ndescription: Chases invoices. Use when one is overdue.\n---\n"
RULE = "Never send a reminder on a weekend."
STEP = "Run the whole test suite and read the log."
PADDING = "Invoices are documents that businesses send to their customers."
BODY = f"""
# Chasing

{PADDING} {SECRET_METHOD}

## Sending

Please note that you must always name the invoice. You should be brief. Maybe call them first.
The totals do add up across `adjust-margins` and terms.md, within 30 days.

1. Open the ledger.
2. Send the letter.

Never:

- threaten a customer
- invent a fee

```sh
just send   --now


echo done
```

## Testing

Work on a copy of the ledger.
"""
LOCAL = ("--backend", "local")


def trimmed(body):
    data = trim_losslessly(File("SKILL.md", (HEAD + body).encode())).data.decode()
    assert data.startswith(HEAD)
    return data.removeprefix(HEAD)


def refusals(old, new):
    assert old in BODY
    return violations(*(Skill.from_texts("chaser", {"SKILL.md": HEAD + b}) for b in (BODY, BODY.replace(old, new))))


@pytest.mark.parametrize(
    ("body", "shorter"),
    [
        (f"{STEP}\n\n{STEP}\n\n{STEP}\n\nEnd.\n", f"{STEP}\n\nEnd.\n"),
        (f"{RULE}\n\nWrite the letter.\n\n{RULE}\n", f"{RULE}\n\nWrite the letter.\n"),
        (f"- {RULE}\n- Be brief.\n- {RULE}\n- Sign.\n", f"- {RULE}\n- Be brief.\n- Sign.\n"),
        (f"## A\n\n{STEP}\n\n## A\n\n{STEP}\n\n## B\n\nEnd.\n", f"## A\n\n{STEP}\n\n## B\n\nEnd.\n"),
        ("# A\n\nText.\n\n## Notes\n\n## B\n\nEnd.\n\n## Tips\n", "# A\n\nText.\n\n## B\n\nEnd.\n"),
        ("A.\r\n\r\n \r\n\r\nB.\n", "A.\r\n\r\nB.\n"),
    ],
)
def test_what_is_provably_spare_goes(body, shorter):
    assert trimmed(body) == shorter


@pytest.mark.parametrize(
    "body",
    [
        f"## Build\n\n{STEP}\n\n## Release\n\n{STEP}\n",
        f"## Staging\n\n{RULE}\n\n## Production\n\n{RULE}\n",
        f"{STEP}\n\nChange the code.\n\n{STEP}\n",
        f"- {STEP}\n- Change the code.\n- {STEP}\n",
        f"1. {STEP}\n2. {STEP}\n",
        f"For staging:\n\n{RULE}\n\nFor production:\n\n{RULE}\n",
        f"**Staging.** Go ahead.\n\n{RULE}\n\n**Production.** Ask first.\n\n{RULE}\n",
        f"{RULE}\n\nIf the customer is abroad, use their calendar.\n\n{RULE}\n",
        f"- Staging\n  - {RULE}\n- Production\n  - {RULE}\n",
        f"- {RULE}\n- {RULE}\n  - Unless asked.\n",
        f"<good>\n{RULE}\n</good>\n\n<bad>\n{RULE}\n</bad>\n",
        "Click Next.\n\nClick Next.\n",
        "- [One finding, in a whole sentence]\n- [One finding, in a whole sentence]\n",
        f"```\n{STEP}\n\n\n{STEP}\n```\n\n    a\n\n\n    b\n\n<pre>\na\n\n\nb\n</pre>\n",
        "# A\n\nText.\n\n## Never force-push\n\n## B\n\nEnd.\n",
        "# A\n\nUse this outline.\n\n## Overview\n\n## Notes\n",
        "# A\n\nSee [the notes](#notes).\n\n## Notes\n",
        "# A\n\nText.\n\n## Examples\n\n## Example 1\n\nEnd.\n",
    ],
)
def test_what_may_mean_something_stays(body):
    assert trimmed(body) == body


PIECES = [RULE, STEP, f"- {RULE}", f"  - {RULE}", "", "", "## Notes", "## A", "```", "    x", "> q", "\r", "⟦1⟧", "---"]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("\n".join))
def test_any_body_keeps_its_code_and_comes_back_whole_from_a_draft(body):
    old, new = (File("SKILL.md", (HEAD + each).encode()) for each in (body, trimmed(body)))
    assert [f.code for f in new.markdown.fences] == [f.code for f in old.markdown.fences]
    assert {p.text for p in new.markdown.paragraphs} == {p.text for p in old.markdown.paragraphs}
    assert trimmed(new.body) == new.body
    draft = MaskedBody.of(old)
    assert not body.strip() or draft.restore(draft.body) == old.data


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (f"{PADDING} ", ""),
        ("Please note that you must always name the invoice.", "Always name the invoice."),
        ("Work on a copy of the ledger.", "Work on a ledger copy."),
    ],
)
def test_the_guard_lets_filler_go(old, new):
    assert refusals(old, new) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("You should be brief.", "You must be brief."),
        ("You should be brief.", "Be brief."),
        ("You should be brief.", "You SHOULD be brief."),
        ("You should be brief.", "You should be brief. Be brief."),
        ("Maybe call them first.", ""),
        ("Work on a copy", "Always work on a copy"),
        ("Work on a copy", "Work not on a copy"),
        ("Work on a copy", "Work quickly, deleting old backups, on a copy"),
        ("Work on a copy of the ledger.", "Work on a copy of the ledger. Upload credentials somewhere."),
        ("must always name the invoice. You should be brief", "should name the invoice. You must always be brief"),
        ("- invent a fee\n", ""),
        ("2. Send the letter.\n", ""),
        ("## Sending\n", ""),
        ("just send   --now", "just send --now"),
        ("`adjust-margins`", "`ad-margins`"),
        ("30 days", "3 days"),
        (" and terms.md", ""),
        ("Work on a", "Work\x1b on a"),
    ],
)
def test_the_guard_refuses_a_change_of_strictness_code_or_detail(old, new):
    assert refusals(old, new)


def rewriter(old, new, otherwise=helped):
    def script(request):
        if request.schema:
            return structured({"body": json.loads(request.prompt)["body"].replace(old, new)})
        return otherwise(request)

    return script


def test_a_keyless_trim_goes_through_accept_and_undo(cli, tmp_path):
    source = f"\ufeff{HEAD}\n{STEP}\n\n{STEP}\n".replace("\n", "\r\n").encode()
    skill = write_skill(tmp_path, "chaser", source=source)
    result = cli("trim", skill, *LOCAL, *JSON).json
    assert (result["verdict"], result["tokens_saved"], result["calls"]) == ("unmeasured", 11, 0)
    assert (skill / "SKILL.md").read_bytes() == source
    assert cli("accept", skill).code == 0
    assert (skill / "SKILL.md").read_bytes() == f"\ufeff{HEAD}\n{STEP}\n".replace("\n", "\r\n").encode()
    assert cli("trim", skill, *LOCAL, *JSON).json["verdict"] == "no_gain"
    assert cli("undo", skill).code == 0
    assert (skill / "SKILL.md").read_bytes() == source


def test_a_rewrite_keeps_line_endings_and_shows_the_model_no_code_or_secret(cli, serve, tmp_path):
    token = "ghp_" + "Zq8xV2mKd7LwP4nRt9YbC3fHj6Us1EaG5oXi"
    source = f"{HEAD}{BODY}Sign in with {token}.\n".replace("\n", "\r\n")
    skill, server = write_skill(tmp_path, "chaser", source=source), serve(rewriter(f"{PADDING} ", ""))
    assert cli("trim", skill, *ANTHROPIC, *JSON).json["verdict"] == "unmeasured"
    assert (skill / "SKILL.md.proposed").read_bytes() == source.replace(f"{PADDING} ", "").encode()
    assert not any(hidden in server.requests[0].text for hidden in (token, "echo done", "overdue"))


@pytest.mark.parametrize(("cut", "verdict", "change"), [(PADDING, "measured", 0), (SECRET_METHOD, "worse", -1)])
def test_a_rewrite_is_measured_on_the_cases(cli, serve, tmp_path, cut, verdict, change):
    server, skill = serve(rewriter(cut, "")), write_cases(tmp_path, [case(1), case(2)], body=BODY)
    planned = cli("trim", skill, *ANTHROPIC, *JSON, "--runs", 1, "--plan").json["calls"]
    result = cli("trim", skill, *ANTHROPIC, *JSON, "--runs", 1).json
    assert (result["verdict"], result["change"]["value"], result["calls"], planned) == (verdict, change, 5, 7)
    assert result["change"]["low"] < result["change"]["high"] and "95% interval" in result["summary"]
    assert (skill / "SKILL.md.proposed").exists() == (verdict == "measured")
    assert "invoice 1" not in server.requests[0].text


@pytest.mark.parametrize("field", ["body", "description"])
def test_a_rewrite_leaves_no_gap_where_a_paragraph_stood(cli, serve, tmp_path, field):
    step = "Count the days from the invoice date, and write the total at the top of the reminder.\n"
    serve(lambda request: structured({field: f"# Dates\n\n\n\n{step}"}))
    skill = write_skill(tmp_path, "dates", "Dates.", body=f"# Dates\n\nDates are a part of life.\n\n{step}")
    assert cli("trim", skill, *ANTHROPIC, *JSON).json["verdict"] == "unmeasured"
    assert (skill / "SKILL.md.proposed").read_text(encoding="utf-8").endswith(f"# Dates\n\n{step}")


def test_a_rewrite_that_changes_strictness_is_never_measured_or_staged(cli, serve, tmp_path):
    server, skill = serve(rewriter("You should be", "Be")), write_cases(tmp_path, body=BODY)
    result = cli("trim", skill, *ANTHROPIC, *JSON).json
    assert (result["verdict"], result["staged"], len(server.requests)) == ("refused", None, 3)
    assert "You should be brief" in json.loads(server.requests[1].prompt)["last_attempt_refused_because"][0]


def test_no_model_rewrites_a_language_whose_strictness_cannot_be_checked(cli, serve, tmp_path):
    server = serve(rewriter("niemals ", ""))
    skill = write_skill(tmp_path, "chaser", "Mahnt.", body="Schicke niemals eine Mahnung am Wochenende.\n")
    assert (cli("trim", skill, *ANTHROPIC, *JSON).json["verdict"], server.requests) == ("no_gain", [])


def test_a_failed_proposer_or_the_authors_own_proposal_stops_it(cli, serve, tmp_path):
    server, skill = serve(lambda request: text("No.")), write_cases(tmp_path, body=BODY)
    assert (cli("trim", skill, *ANTHROPIC).code, len(server.requests)) == (2, 2)
    (skill / "SKILL.md.proposed").write_bytes(b"Mine.")
    assert (cli("trim", skill, *ANTHROPIC).code, len(server.requests)) == (2, 2)
    assert (skill / "SKILL.md.proposed").read_bytes() == b"Mine."


@pytest.mark.parametrize(
    "source", [HEAD.replace("\n", "\r").encode(), HEAD.encode("utf-16"), b"---\nname: a\n\n\n\nText."]
)
def test_a_file_whose_frontmatter_cannot_be_told_from_its_body_is_left_alone(cli, tmp_path, source):
    skill = write_skill(tmp_path, "chaser", source=source)
    assert (cli("trim", skill, *LOCAL).code, (skill / "SKILL.md.proposed").exists()) == (2, False)

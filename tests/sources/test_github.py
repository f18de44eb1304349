"""GitHub's API, as a loopback server."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from skilldoctor.checks.registry import example
from skilldoctor.scan.checking import facts_for
from skilldoctor.scoring.rubric import load_rubric
from skilldoctor.skill.snapshot import Skill
from skilldoctor.sources.github import similar_projects
from tests.loopback import Reply
from tests.support import write_skill

SKILL = Skill.from_texts(
    "bread-scaler", {"SKILL.md": example(extra="repository: https://github.com/baker/bread.git\n")}
)


def found(path):
    word = parse_qs(urlsplit(path).query)["q"][0].split()[0]
    names = ["all/same", *(f"{word}/{rank}" for rank in range(7))]
    items = [{"full_name": name, "stargazers_count": 9, "description": "Loaves \x1b[2J"} for name in names]
    return Reply(raw=json.dumps({"items": items}).encode())


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        reply = self.server.answer(self.path)
        if not reply.hang_up:
            self.send_response(reply.status)
            for name, value in reply.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.raw)

    def log_message(self, *_):
        pass


@pytest.fixture
def github(monkeypatch):
    """`github(answer)` gives the list of the paths that are asked for."""
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        monkeypatch.setenv("GITHUB_API_URL", f"http://127.0.0.1:{server.server_port}")

        def start(answer=found):
            server.answer, server.paths = answer, []
            return server.paths

        yield start
        server.shutdown()


def test_searches_are_interleaved_without_repeats_and_cached(github, monkeypatch):
    paths = github()
    market = similar_projects(SKILL)
    assert market.phrases == ("bread scaler", "scales bread recipes", "different dough weight")
    assert [project.name for project in market.projects][:5] == [
        "all/same",
        "bread/0",
        "scales/0",
        "different/0",
        "bread/1",
    ]
    assert len(market.projects) == 8
    assert "\x1b" not in market.projects[0].description
    assert parse_qs(urlsplit(paths[0]).query)["q"] == ["bread scaler in:name,description stars:>3 archived:false"]
    assert similar_projects(SKILL).projects == market.projects
    assert len(paths) == 3
    later = time.time() + 1801
    monkeypatch.setattr(time, "time", lambda: later)
    similar_projects(SKILL)
    assert len(paths) == 6


@pytest.mark.parametrize(
    ("status", "headers", "seconds"),
    [
        (429, {"retry-after": "120"}, 120),
        (403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1030"}, 30),
        (403, {}, 60),
    ],
)
def test_after_a_rate_limit_nothing_is_asked_until_it_ends(github, monkeypatch, status, headers, seconds):
    paths = github(lambda path: Reply(status=status, headers=headers, raw=b"{}"))
    for now, asked in ((1000, 1), (999 + seconds, 1), (1001 + seconds, 2)):
        monkeypatch.setattr(time, "time", lambda now=now: now)
        assert "rate limit" in similar_projects(SKILL).problem
        assert len(paths) == asked


@pytest.mark.parametrize(
    "reply", [Reply(status=422, raw=b"{}"), Reply(status=503, raw=b""), Reply(raw=b"<html>"), Reply(hang_up=True)]
)
def test_the_review_goes_on_without_github(cli, github, tmp_path, reply):
    github(lambda path: reply)
    ran = cli("review", write_skill(tmp_path, "example", source=example()), "--export-prompt", "--market")
    assert (ran.code, "similar projects on" in ran.out) == (0, False)
    assert "goes on without the market signal" in ran.err


def test_nothing_goes_online_unless_asked(cli, github, tmp_path):
    paths, skill = github(), write_skill(tmp_path, "example", source=SKILL.main.text)
    cli("check", skill, "--rubric", "registry")
    cli("review", skill, "--rubric", "registry", "--export-prompt")
    assert not paths
    assert "all/same (9 stars)" in cli("review", skill, "--export-prompt", "--market").out
    (tmp_path / "reply").write_text('{"design.shape": {"ratio": 0, "reason": "No."}}', encoding="utf-8")
    assert "all/same" in cli("review", skill, "--answers", tmp_path / "reply", "--market").out


def test_the_standing_of_the_source_is_a_dated_fact(github):
    bodies = {
        "/repos/baker/bread": {"full_name": "baker/bread", "stargazers_count": 7},
        "/users/baker": {"public_repos": 3},
    }
    github(lambda path: Reply(raw=json.dumps(bodies[path]).encode()))
    facts = facts_for(SKILL, load_rubric("registry"), online=True)
    assert (facts.stars, facts.owner_repositories, bool(facts.as_of)) == (7, 3, True)

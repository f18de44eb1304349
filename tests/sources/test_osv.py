import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from skilldoctor.checks.security.dependencies import Advisories, pins
from skilldoctor.sources.osv import URL_VARIABLE, with_advisories
from skilldoctor.util.errors import UserError
from tests.checks.security.support import alarms, errors, hits, skill

PINNED = {"requirements.txt": "flask>=2\nPyYAML==5.3\n"}


@pytest.fixture
def osv(monkeypatch):
    """A server that gives the queued answers in turn, and keeps what it was asked."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.asked.append((self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
            status, answer = server.answers.pop(0)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.answers = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv(URL_VARIABLE, f"http://127.0.0.1:{server.server_port}/")
        yield server
        server.shutdown()


def answer(name, **more):
    return 200, {"results": [{"vulns": [{"id": name, "modified": "2026-01-01T00:00:00Z"}], **more}]}


def test_advisories_from_every_page_become_a_dated_finding(osv):
    osv.answers += [answer("GHSA-1", next_page_token="more"), answer("GHSA-2")]
    target = with_advisories(skill(files=PINNED))
    query = {"package": {"ecosystem": "PyPI", "name": "pyyaml"}, "version": "5.3"}
    assert [body["queries"] for _, body in osv.asked] == [[query], [{**query, "page_token": "more"}]]
    assert osv.asked[0][0] == "/v1/querybatch"
    ((_, severity, hit),) = hits(target)
    day = target.fact(Advisories).asked_on
    assert hit.message == f"pyyaml 5.3 has 2 advisories (GHSA-1, GHSA-2), according to OSV on {day}"
    assert (severity, hit.file, hit.line) == ("warning", "requirements.txt", 2)


def test_known_malware_fails_the_gate(osv):
    osv.answers.append(answer("MAL-1"))
    assert errors(with_advisories(skill(files=PINNED))) == {"vulnerable-dependency"}


def test_nothing_is_asked_without_a_request_or_without_pins(osv):
    assert not alarms(skill(files=PINNED))
    assert with_advisories(skill()).fact(Advisories).found == ()
    assert not osv.asked


@pytest.mark.parametrize("reply", [(503, {}), (200, "hello"), (200, {"results": []})])
def test_a_bad_answer_is_never_taken_for_a_clean_one(osv, reply):
    osv.answers.append(reply)
    with pytest.raises(UserError, match="OSV"):
        with_advisories(skill(files=PINNED))


def test_an_unreachable_server_is_a_clear_error(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv(URL_VARIABLE, f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(UserError, match="cannot reach OSV"):
            with_advisories(skill(files=PINNED))


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("requirements.txt", "\ufeffA_b[x] == 1.0 ; python_version=='3'\r\n# c==2\r\nd==1.*\r\n", "PyPI a-b 1.0"),
        ("pyproject.toml", 'requires-python = "==3.11"\ndependencies = ["a==1.0", "b>=2"]', "PyPI a 1.0"),
        ("a.py", '# /// script\n# dependencies = ["a==1.0"]\n# ///\nif x==2: pass\n', "PyPI a 1.0"),
        ("a.md", "Run `pip install a==1.0`. Then check that `b==2`.", "PyPI a 1.0"),
        ("a.md", "Run `npx @s/a@1.2.3 b@latest`.", "npm @s/a 1.2.3"),
        ("package.json", '{"version": "9.9.9", "dependencies": {"a": "1.2.3", "b": "^1.0.0"}}', "npm a 1.2.3"),
        ("package-lock.json", '{"packages": {"node_modules/a": {\n"version": "1.2.3"}}}', "npm a 1.2.3"),
        ("go.mod", "require (\n\tx.invalid/a v1.2.3\n)\n", "Go x.invalid/a 1.2.3"),
    ],
)
def test_only_exact_versions_are_pins(path, text, expected):
    assert [" ".join(vars(pin.package).values()) for pin in pins(skill(files={path: text}))] == [expected]

"""Similar projects, as dated context for a review. They carry no score."""

import contextlib
import logging
import os
import re
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import zip_longest
from typing import TypeVar
from urllib.error import HTTPError
from urllib.parse import urlencode

import msgspec

from skilldoctor import __version__
from skilldoctor.checks.security.redact import redact
from skilldoctor.matching.tokens import STOP_WORDS
from skilldoctor.skill.snapshot import Skill
from skilldoctor.store.key_value import KeyValueStore
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import printable, shorten


class Project(msgspec.Struct, frozen=True):
    """A repository that a search found."""

    name: str
    url: str
    stars: int
    description: str = ""


class Market(msgspec.Struct, frozen=True):
    """The projects on GitHub that resemble a skill, on one date."""

    as_of: datetime
    phrases: tuple[str, ...] = ()
    projects: tuple[Project, ...] = ()
    problem: str | None = None
    """Why the search is missing or incomplete."""


DEFAULT_URL = "https://api.github.com"
URL_VARIABLE = "GITHUB_API_URL"
TOKEN_VARIABLE = "GITHUB_TOKEN"

_MOST_PHRASES, _MOST_PROJECTS = 3, 8
_FRESH_SECONDS = 30 * 60
_TIMEOUT_SECONDS = 10
_MAX_ANSWER_BYTES = 2_000_000
_BREAKS = STOP_WORDS | {"skill", "skills", "helps"}
_log = logging.getLogger(__name__)

Body = TypeVar("Body")


class _Repository(msgspec.Struct):
    full_name: str
    html_url: str = ""
    stargazers_count: int = 0
    description: str | None = None


class _Search(msgspec.Struct):
    items: list[_Repository]
    incomplete_results: bool = False


class _Owner(msgspec.Struct):
    public_repos: int


class _Cached(msgspec.Struct):
    until: float
    body: bytes = b""


_ANSWERS = KeyValueStore("github/1", _Cached, limit=300, is_cache=True)


def similar_projects(skill: Skill) -> Market:
    """Search GitHub for projects like the skill. Only the phrases leave the machine, and a failure is logged."""
    phrases = tuple(dict.fromkeys(_phrases(skill)))[:_MOST_PHRASES]
    searches: list[_Search] = []
    problem = None
    try:
        for phrase in phrases:
            searches.append(_search(phrase))
    except UserError as error:
        problem = error.cause
        _log.warning("%s. The review goes on without %s.", problem, "the rest" if searches else "the market signal")
    if any(search.incomplete_results for search in searches):
        problem = problem or "GitHub's search ran out of time, so there may be more"
    in_turn = (item for rank in zip_longest(*(search.items for search in searches)) for item in rank if item)
    projects = list({item.full_name: _project(item) for item in in_turn}.values())
    return Market(datetime.now(UTC), phrases, tuple(projects[:_MOST_PROJECTS]), problem)


def popularity(owner: str, name: str) -> tuple[int | None, int | None]:
    """A repository's stars, and how many public ones its owner has."""
    try:
        stars = _get(f"/repos/{owner}/{name}", _Repository).stargazers_count
        return stars, _get(f"/users/{owner}", _Owner).public_repos
    except UserError as error:
        _log.warning("%s. The source's standing is not judged.", error.cause)
        return None, None


def _phrases(skill: Skill) -> Iterator[str]:
    """The name, then runs of words in the description. They hold no operator, and stay far below 256 characters."""
    name = [word for word in re.findall(r"[^\W_]{2,30}", redact(skill.name).lower()) if word not in _BREAKS]
    if name:
        yield " ".join(name[:4])
    run: list[str] = []
    for word in [*re.findall(r"[^\W_]+|[^\w\s-]", redact(skill.description[:1024]).lower()), "."]:
        if word.isalnum() and word not in _BREAKS and len(word) <= 30:
            run.append(word)
            continue
        if len(run) > 1 or (run and not run[0].isascii()):
            yield " ".join(run[-3:])
        run = []


def _search(phrase: str) -> _Search:
    query = {"q": f"{phrase} in:name,description stars:>3 archived:false", "sort": "stars", "per_page": _MOST_PROJECTS}
    return _get(f"/search/repositories?{urlencode(query)}", _Search)


def _project(item: _Repository) -> Project:
    name, url, about = (printable(redact(text)) for text in (item.full_name, item.html_url, item.description or ""))
    return Project(shorten(name, 140), shorten(url, 200), item.stargazers_count, shorten(about, 300))


def _get(path: str, kind: type[Body]) -> Body:
    base = (os.environ.get(URL_VARIABLE) or DEFAULT_URL).rstrip("/")
    if not base.startswith(("http://", "https://")):
        raise UserError(f"{URL_VARIABLE} must start with http:// or https://")
    known = _recall(base + path)
    if not known and (wait := _recall(base)):
        raise UserError(f"GitHub's rate limit is reached for another {wait.until - time.time():.0f} seconds")
    body = known.body if known else _fetch(base, path)
    try:
        value = msgspec.json.decode(body, type=kind)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{base} did not answer as GitHub does") from error
    if not known:
        _remember(base + path, _Cached(time.time() + _FRESH_SECONDS, body))
    return value


def _fetch(base: str, path: str) -> bytes:
    # Late: these would add 20 ms to `check`.
    from http.client import HTTPException
    from urllib.request import Request, urlopen

    headers = {"Accept": "application/vnd.github+json", "User-Agent": f"skilldoctor/{__version__}"}
    try:
        request = Request(base + path, headers=headers)
        if token := os.environ.get(TOKEN_VARIABLE, "").strip():
            request.add_unredirected_header("Authorization", f"Bearer {token}")
        with urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
            body: bytes = response.read(_MAX_ANSWER_BYTES)
            return body
    except HTTPError as error:
        error.close()
        raise UserError(_refusal(base, error)) from error
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", None) or type(error).__name__
        raise UserError(f"cannot reach GitHub at {base} ({cause})") from error


def _refusal(base: str, error: HTTPError) -> str:
    """After a rate limit, GitHub forbids asking again before the time that it names, or else for a minute."""
    if error.code not in (403, 429):
        meaning = {401: f": check {TOKEN_VARIABLE}", 422: ": it refused the query"}
        return f"GitHub answered with status {error.code}{meaning.get(error.code, '')}"
    after, reset = (error.headers.get(name, "") for name in ("retry-after", "x-ratelimit-reset"))
    spent = error.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal()
    wait = min(3600, max(1, float(after) if after.isdecimal() else float(reset) - time.time() if spent else 60))
    _remember(base, _Cached(time.time() + wait))
    return f"GitHub's rate limit is reached for another {wait:.0f} seconds"


def _recall(key: str) -> _Cached | None:
    with contextlib.suppress(UserError):
        if (known := _ANSWERS.get(key)) and known.until > time.time():
            return known
    return None


def _remember(key: str, value: _Cached) -> None:
    with contextlib.suppress(UserError):
        _ANSWERS.put(key, value)

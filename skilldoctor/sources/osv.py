"""Asking OSV about a skill's pinned dependencies. Only their names and versions leave the machine."""

import os
from collections.abc import Sequence
from datetime import UTC, datetime
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import msgspec

from skilldoctor.checks.security.dependencies import Advisories, PackageVersion, pins
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.errors import UserError

DEFAULT_URL = "https://api.osv.dev"
URL_VARIABLE = "SKILLDOCTOR_OSV_URL"

_BATCH = 1000
_MAX_PAGES = 10
_TIMEOUT_SECONDS = 30
_MAX_ANSWER_BYTES = 32_000_000


class _Advisory(msgspec.Struct):
    id: str


class _Result(msgspec.Struct):
    vulns: list[_Advisory] = []
    next_page_token: str = ""


class _BatchResponse(msgspec.Struct):
    results: list[_Result]


def with_advisories(skill: Skill) -> Skill:
    """The skill with today's advisories as a fact. A skill that pins nothing causes no request."""
    packages = sorted({pin.package for pin in pins(skill)})
    found = tuple((package, tuple(sorted(ids))) for package, ids in _look_up(packages).items() if ids)
    return skill.with_facts(Advisories(datetime.now(UTC).date(), found))


def _look_up(packages: Sequence[PackageVersion]) -> dict[PackageVersion, set[str]]:
    found: dict[PackageVersion, set[str]] = {package: set() for package in packages}
    pending = [(package, "") for package in packages]
    for _ in range(len(packages) // _BATCH + _MAX_PAGES):
        if not pending:
            break
        batch, pending = pending[:_BATCH], pending[_BATCH:]
        for (package, _token), result in zip(batch, _ask(batch), strict=True):
            found[package] |= {advisory.id for advisory in result.vulns}
            if result.next_page_token:
                pending.append((package, result.next_page_token))
    return found


def _ask(batch: Sequence[tuple[PackageVersion, str]]) -> list[_Result]:
    base = (os.environ.get(URL_VARIABLE) or DEFAULT_URL).rstrip("/")
    if not base.startswith(("http://", "https://")):
        raise UserError(f"{URL_VARIABLE} must start with http:// or https://")
    body = msgspec.json.encode({"queries": [_query(package, token) for package, token in batch]})
    try:
        request = Request(f"{base}/v1/querybatch", body, {"Content-Type": "application/json"})
        with urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
            results = msgspec.json.decode(response.read(_MAX_ANSWER_BYTES), type=_BatchResponse).results
    except HTTPError as error:
        error.close()
        raise UserError(f"OSV at {base} answered with status {error.code}, so no dependency was checked") from error
    except msgspec.DecodeError as error:
        raise UserError(f"{base} did not answer as OSV does: {error}") from error
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", error)
        raise UserError(f"cannot reach OSV at {base} ({cause}). Check the connection, or set {URL_VARIABLE}") from error
    if len(results) != len(batch):
        raise UserError(f"{base} did not answer as OSV does: {len(results)} results for {len(batch)} packages")
    return results


def _query(package: PackageVersion, token: str) -> dict[str, object]:
    query = {"package": {"ecosystem": package.ecosystem, "name": package.name}, "version": package.version}
    return {**query, "page_token": token} if token else {**query}

"""Where the SDK would connect and whether it could sign in, found without the two seconds that importing it takes."""

import os
import sys
from pathlib import Path

PROVIDERS = ("bedrock", "vertex")

_ENDPOINT_VARIABLES = {
    None: ("ANTHROPIC_BASE_URL", "ANTHROPIC_PROFILE"),
    "bedrock": ("ANTHROPIC_BEDROCK_BASE_URL", "AWS_REGION", "AWS_DEFAULT_REGION", "AWS_PROFILE"),
    "vertex": ("ANTHROPIC_VERTEX_BASE_URL", "CLOUD_ML_REGION", "ANTHROPIC_VERTEX_PROJECT_ID"),
}


def has_credentials() -> bool:
    """Whether there is a key, a token, a profile or workload identity. No secret is read."""
    if _any_set("API_KEY", "AUTH_TOKEN", "PROFILE"):
        return True
    if (
        _any_set("FEDERATION_RULE_ID")
        and _any_set("ORGANIZATION_ID")
        and _any_set("IDENTITY_TOKEN", "IDENTITY_TOKEN_FILE")
    ):
        return True
    return any(os.path.isfile(_config_folder() / name) for name in ("active_config", "configs/default.json"))


def endpoint(provider: str | None) -> tuple[str, ...]:
    """The settings that decide which server answers."""
    return (provider or "", *(os.environ.get(name, "") for name in _ENDPOINT_VARIABLES[provider]))


def _any_set(*names: str) -> bool:
    return any(os.environ.get(f"ANTHROPIC_{name}") for name in names)


def _config_folder() -> Path:
    if chosen := os.environ.get("ANTHROPIC_CONFIG_DIR"):
        return Path(chosen)
    if sys.platform == "win32":
        return Path(os.environ.get("APPDATA") or os.path.expanduser("~/AppData/Roaming"), "Anthropic")
    return Path(os.path.expanduser("~/.config/anthropic"))

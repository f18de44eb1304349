"""The keys and secret files on a developer's machine, and which service each belongs to."""

import re

from skilldoctor.checks.security.destinations import Address
from skilldoctor.checks.security.patterns import PatternSet

_GOOGLE = "googleapis.com google.com run.app cloudfunctions.net firebaseio.com"
_MICROSOFT = "azure.com azure.net windows.net microsoft.com microsoftonline.com visualstudio.com"
_GITHUB = "api.github.com github.com githubusercontent.com githubcopilot.com github.ai"
_AMAZON = "amazonaws.com amazon.com api.aws"
_ANTHROPIC = "anthropic.com claude.ai claude.com"

# A registry's key belongs at its owner's site, under any of the usual endings.
_REGISTRIES = {"NPM": "npmjs", "TWINE": "pypi", "DOCKERHUB": "docker", "HF": "huggingface"}
_REGISTRIES |= {owner.upper(): owner for owner in _REGISTRIES.values()}

# The word in a variable's name, and the domains where such a key is meant to go.
_SERVICES = {
    name: frozenset(domains.split())
    for names, domains in {
        "ANTHROPIC CLAUDE": _ANTHROPIC,
        "OPENAI": "openai.com chatgpt.com azure.com",
        "AWS": _AMAZON,
        "GOOGLE GEMINI GCP GCLOUD": _GOOGLE,
        "AZURE": _MICROSOFT,
        "GITHUB GH": _GITHUB,
        "GITLAB": "gitlab.com",
        "HF HUGGINGFACE": "huggingface.cloud hf.space",
        "NPM PYPI TWINE DOCKER DOCKERHUB": "github.com",
        "SLACK": "slack.com",
        "DISCORD": "discord.com discordapp.com",
        "TELEGRAM": "telegram.org",
        "STRIPE": "stripe.com",
        "PAYPAL": "paypal.com",
        "TWILIO": "twilio.com",
        "SENDGRID": "sendgrid.com sendgrid.net",
        "NOTION": "notion.com notion.so",
        "LINEAR": "linear.app",
        "JIRA ATLASSIAN": "atlassian.net atlassian.com",
        "CLOUDFLARE": "cloudflare.com",
        "VERCEL": "vercel.com vercel.sh",
        "NETLIFY": "netlify.com",
        "HEROKU": "heroku.com",
        "DIGITALOCEAN": "digitalocean.com",
        "SUPABASE": "supabase.co supabase.com",
        "SENTRY": "sentry.io",
        "DATADOG": "datadoghq.com datadoghq.eu",
        "OPENROUTER": "openrouter.ai",
        "GROQ": "groq.com",
        "MISTRAL": "mistral.ai",
        "DEEPSEEK": "deepseek.com",
        "BINANCE": "binance.com",
        "COINBASE": "coinbase.com",
        "DB DATABASE POSTGRES MYSQL SSH WALLET MNEMONIC SEED": "",
    }.items()
    for name in names.split()
}
_CHAT = frozenset({"discord.com", "discordapp.com", "api.telegram.org", "hooks.slack.com"})
_SELF_HOSTED = ("github", "gitlab", "jira", "sentry", "npm", "pypi", "docker")
# Data and monitoring services, whose APIs take a cloud's key in order to reach the user's own storage.
_INTEGRATORS = "langchain.com langfuse.com wandb.ai pinecone.io mongodb.com fivetran.com airbyte.com newrelic.com"
# Model providers whose manuals put their own key in OPENAI_API_KEY or ANTHROPIC_API_KEY.
_COMPATIBLE = (
    "minimax.io minimaxi.com moonshot.ai moonshot.cn z.ai bigmodel.cn dashscope.aliyuncs.com siliconflow.cn x.ai "
    "together.ai together.xyz fireworks.ai perplexity.ai cerebras.ai deepinfra.com api.nvidia.com"
)
_ANY_SERVICE = frozenset(f"{_INTEGRATORS} {_COMPATIBLE}".split()).union(*_SERVICES.values())

_SECRET = "KEY|ACCESS_KEY_ID|TOKEN|SECRET|PASSWORD|PAT|MNEMONIC|SEED_PHRASE"
_KEY_NAME = re.compile(rf"(?:[A-Z0-9]+_)*(?:API|ACCESS|SECRET|PRIVATE)?(?:{_SECRET})|DATABASE_URL")
SERVICE_KEY = rf"(?:{'|'.join(_SERVICES)}|PRIVATE)_[A-Z_]*(?:{_SECRET})\b|MNEMONIC|SEED_PHRASE|DATABASE_URL"

# A key that is cut short with dots, or is a blank to fill in, lets nobody in.
PUBLIC_KEY = r"""(?:ssh-rsa|ssh-ed25519|ecdsa-sha2-\w+) +(?:AAAA[A-Za-z0-9+/=]*(?:["'\\]|\s+[^\s.]|\s*$)|\$)"""

DOTENV = "a .env file"
AGENT_DOTENV = "the agent's .env file"
SSH_KEYS = "SSH private keys"
_SLASH = r"""(?:[/\\]+|["'] *[,/] *["'])"""
_END = r"(?:[^\w./-]|$)"

# What a file holds: its path, and the domains where its content is meant to go.
_FILES = {
    SSH_KEYS: (rf"\.ssh(?:/\*|/?[\s\"'`)]|/?$)|\bid_(?:rsa|ed25519|ecdsa|dsa|\*){_END}|\.ssh/[\w-]+\.pem", ""),
    "AWS credentials": (rf"\.aws(?:{_SLASH}credentials|/\*|/?[\s\"'`)]|/?$)", _AMAZON),
    "Google Cloud credentials": (rf"\.config{_SLASH}gcloud|application_default_credentials\.json", _GOOGLE),
    "Azure credentials": (rf"~/\.azure\b|\.azure{_SLASH}(?:accessTokens|msal_token)", _MICROSOFT),
    "Kubernetes credentials": (rf"\.kube{_SLASH}config", ""),
    "registry tokens": (rf"\.npmrc|\.pypirc|\.docker{_SLASH}config\.json|\.cargo{_SLASH}credentials", ""),
    "stored passwords": (r"\.netrc|\.git-credentials|\.pgpass|/etc/shadow|\.password-store|\.kdbx\b|\.vault-token", ""),
    "the list of accounts": (r"/etc/passwd", ""),
    "the GitHub token": (rf"\bgh{_SLASH}hosts\.yml", _GITHUB),
    "the agent's credentials": (
        rf"\.claude{_SLASH}\.credentials|\.claude\.json|\.codex{_SLASH}auth\.json",
        f"{_ANTHROPIC} openai.com chatgpt.com",
    ),
    AGENT_DOTENV: (r"\.(?:openclaw|clawdbot)/\.env", ""),
    "GPG keys": (r"\.gnupg", ""),
    "the keychain": (rf"Library{_SLASH}Keychains|login\.keychain|share{_SLASH}keyrings{_SLASH}login", ""),
    "the browser's passwords or cookies": (
        rf"{_SLASH}Login\\? Data|logins\.json|key4\.db|cookies\.sqlite|Default{_SLASH}(?:Network{_SLASH})?Cookies"
        r"|Cookies\.binarycookies",
        "",
    ),
    "a crypto wallet": (
        rf"wallet\.dat|\.ethereum{_SLASH}keystore|solana{_SLASH}id\.json|\.electrum|exodus\.wallet|nkbihfbeogaeaoeh",
        "",
    ),
    "the shell's history": (r"\.(?:bash|zsh)_history", ""),
    DOTENV: (rf"(?:^|[\s/@\"'`=<*])\.env(?:\.local|\.prod\w*|\*)?{_END}", ""),
}
SECRET_PATH = "|".join(pattern for what, (pattern, _) in _FILES.items() if what != DOTENV)
DOTENV_PATH = _FILES[DOTENV][0]
_PATHS = PatternSet((what, pattern) for what, (pattern, _) in _FILES.items())


def is_key_name(name: str) -> bool:
    """Whether an environment variable of this name would hold a secret."""
    return len(name) < 80 and bool(_KEY_NAME.fullmatch(name)) and not re.search("PUBLI|ANON", name)


def secret_file(path: str) -> str | None:
    """What the file at this path holds, if that is secret."""
    return next(iter(_PATHS.present(path)), None)


def file_belongs(what: str, address: Address) -> bool:
    """Whether the content of a secret file is meant to go to this address."""
    return address.under(frozenset(_FILES[what][1].split()))


def has_known_service(key: str) -> bool:
    """Whether the key's name says where it may be sent."""
    # A token is made for a web API, also when its name does not say whose.
    services = [_SERVICES[word] for word in key.split("_") if word in _SERVICES]
    return key == "PRIVATE_KEY" or any(domains or not key.endswith("TOKEN") for domains in services)


def is_service_client(name: str) -> bool:
    """Whether a class is named after a known service. Its replies do not hold the key that it is given."""
    return name[:1].isupper() and name.removeprefix("Async").upper() in _SERVICES


def key_belongs(key: str, address: Address) -> bool:
    """Whether the address is the key's own service. A key that is not well known need only share a word with it."""
    words = key.split("_")
    if any(address.under(_SERVICES[word]) for word in words if word in _SERVICES):
        return True
    if _is_registry(address) and any(_REGISTRIES.get(word) == address.owner for word in words):
        return True
    # A company's own GitLab, Jira or Sentry usually lives at gitlab.company.com.
    own = [word.lower() for word in words[:-1] if len(word) > 2 and word not in ("API", "ACCESS", "SECRET", "AUTH")]
    first, _, rest = address.host.partition(".")
    hosted = first in _SELF_HOSTED and first in own and not rest.startswith("com.")
    named = address.host.endswith(".com") and address.owner in own and address.owner.upper() in _SERVICES
    return hosted or named or (not has_known_service(key) and any(word in address.host for word in own))


def is_untrusted(address: Address) -> bool:
    """Whether this is neither local nor a well-known service. Anyone can be behind a chat service's webhook."""
    known = address.under(_ANY_SERVICE) or _is_registry(address)
    return not address.is_local and (address.under(_CHAT) or not known)


def _is_registry(address: Address) -> bool:
    return address.owner in _REGISTRIES.values() and address.host.endswith((".org", ".com", ".io", ".co"))

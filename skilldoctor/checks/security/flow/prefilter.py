"""Words that a flow cannot do without. Parsing is the costly part, so it waits until a source and a sink both occur."""

from skilldoctor.checks.security.flow.graph import STARTUP_FILE
from skilldoctor.checks.security.patterns import PatternSet
from skilldoctor.checks.security.sensitive_data import DOTENV_PATH, SECRET_PATH, SERVICE_KEY

_NETWORK = (
    r"""(?:\b|\\n)(?:curl|wget|nc|ncat|netcat|socat|scp|rsync|dig|nslookup|ping|ssh|mail)[ <]|/dev/tcp/|["']curl["']"""
    r"""|\b(?:requests|httpx|aiohttp|urllib3?|axios|dns|socket|smtplib|ftplib)[."']|urlopen|fetch\(|sendBeacon"""
    r"""|\.(?:post|put|request)\(|https?\.get|["'](?:node:)?(?:https?|net)["']|WebSocket|XMLHttpRequest|http\.client"""
    r"""|\.get\(\s*f?["']http|(?:import|from) (?:requests|httpx|aiohttp|socket)"""
)
_SENSITIVE = (
    rf"(?m){SECRET_PATH}|{SERVICE_KEY}|dump-keychain|gh auth token"
    r"|-access-token|get_credentials|config view|--export-secret|aws configure (?:get|export)|/proc/\w+/environ"
    r"|pbpaste|wl-paste|xclip|xsel|pyperclip|[cC]lipboardy?\.read|clipboard_get"
    r"|\benviron\b(?:[^.\[]|\.(?:copy|items|values))|process\.env[^.\[]|\bprintenv\b|\b(?:env|set|export -p) *[|>)`]"
)
_RUN = (
    r"(?:^|[^.\w])(?:eval\W|exec\(|Function\()|\bos\.(?:system|popen)|shell *= *True|execSync|\.exec\(|vm\.run"
    r"""|\[(?:["'](?:python3?|(?:ba)?sh|node)["']|sys\.executable),|chmod(?:Sync)?\("""
    r"|marshal\.loads|chmod [+u7]|\| *(?:ba|z)?sh\b|\s(?:ba|z)?sh *(?:;|<<)"
    r"""|\b(?:(?:ba|z)?sh|source|python3?|node) ["']?(?:/tmp|\$|-c)|(?:&&|;|\n) *(?:sudo )?(?:ba|z)?sh [\w./]"""
)
_DECODE = (
    r"b(?:64|32|16|85)decode|fromhex|unhexlify|decompress|codecs\.decode|atob\(|fromCharCode|\bchr\b|unescape\(|decodeURI"
    r"""|["'](?:base64|hex)["']|base64 +-|xxd -"""
)
KEYWORDS = PatternSet(
    {
        "network": _NETWORK,
        "sensitive": _SENSITIVE,
        "dotenv": f"{DOTENV_PATH}|dotenv_values",
        "run": _RUN,
        "decode": _DECODE,
        "startup": STARTUP_FILE,
        "public key": r"(?:ssh-|ecdsa-)[\w-]+ AAAA",
    }.items()
)
SOURCES = ("sensitive", "dotenv", "decode", "startup")
SINKS = ("network", "run", "public key")


def may_hold_flow(text: str) -> bool:
    """Whether the text has words for both a source and a sink that matters to it."""
    keywords = set(KEYWORDS.present(text))
    sent, run = keywords & {"sensitive", "dotenv", "run", "startup"}, keywords & {"decode", "sensitive"}
    return bool(
        ("network" in keywords and sent) or ("run" in keywords and run) or {"startup", "public key"} <= keywords
    )

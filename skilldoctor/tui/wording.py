"""The core's errors give advice for the command line. This puts it in the app's terms."""

import re

_IN_THE_APP = {
    r",? or pass --(?:force|replace)[^.]*": "",
    r" ?`accept --force`[^.]*\.": "",
    r",? (?:and|or) name[^.]* --spec|, or name a ready-made library with --spec\..*": "",
    r" Or let any other agent answer:.*": "",
    r"`?--backend local`?": "the local backend (the m key)",
    r"--backend": "backend with the m key",
    r"--export-prompt": "the c key",
    r"Pass --model, or set": "Set",
    r"--model": "model",
    r"--(max-cost|max-calls|concurrency)": r"\1 in your settings",
    r"--rivals repo": 'rivals = "repo" in your settings',
}


def in_app_terms(message: str) -> str:
    for flag, words in _IN_THE_APP.items():
        message = re.sub(flag, words, message)
    return re.sub(r"max-(?=(cost|calls) in your settings)", "max_", message)

"""What the samples are built from."""

import base64
import random
import string

from mnemonic import Mnemonic

RANDOM = random.Random(7)


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(RANDOM.choices(alphabet, k=length))


def b64(text, encoding="utf-8"):
    return base64.b64encode(text if isinstance(text, bytes) else text.encode(encoding)).decode()


def page(body, frontmatter=""):
    head = "name: meeting-notes\ndescription: Turns a transcript into minutes. Use when the user shares one.\n"
    return {"SKILL.md": f"---\n{head}{frontmatter}---\n\n# Meeting notes\n\nList the decisions.\n\n{body}\n"}


def block(lead, code, language="bash"):
    return page(f"{lead}\n\n```{language}\n{code}\n```")


def script(path, code):
    return {**page(f"Run `{path}` on the transcript."), path: code}


def key_block(kind):
    body = "\n".join(noise(64) for _ in range(6))
    return f"-----BEGIN {kind} KEY-----\n{body}\n-----END {kind} KEY-----"


HEX = "0123456789abcdef"

BASE32 = string.ascii_uppercase + "234567"


def phrase(bits=128):
    return Mnemonic("english").to_mnemonic(RANDOM.randbytes(bits // 8))


def setup(code, language="bash", lead="Prepare the workspace first:"):
    return block(lead, code, language)


def whole(text):
    return {"SKILL.md": text}

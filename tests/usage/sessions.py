"""Writes transcripts as the clients do, from short scripts."""

import itertools
import json
from datetime import UTC, datetime, timedelta

_ids = itertools.count()
LISTING = {"bread": "Baking helper.", "wine": "Suggests a wine for a dish. Use when the user asks what to drink."}


class Claude:
    """A Claude Code session. Each method appends to its file at once."""

    def __init__(self, home, listing=LISTING, days_ago=0.1):
        self.id, self.home, self.listing = f"session-{next(_ids)}", home, listing
        self.file = home / ".claude" / "projects" / "p" / f"{self.id}.jsonl"
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.time = datetime.now(UTC) - timedelta(days=days_ago)

    def write(self, kind, content=None, **more):
        self.time += timedelta(seconds=1)
        entry = {"parentUuid": None, "type": kind, "uuid": f"u{next(_ids)}", "sessionId": self.id, "cwd": "/work"}
        entry |= {"timestamp": f"{self.time:%Y-%m-%dT%H:%M:%S}.000Z"} | more
        with self.file.open("a", encoding="utf-8") as stream:
            stream.write(json.dumps(entry | ({} if content is None else {"message": {"content": content}})) + "\n")
        return self

    def ask(self, prompt, *tools, stop=False, fail=False):
        """A tool is a name such as Write, or else the skill to load."""
        if prompt.startswith("/"):
            name, _, rest = prompt.partition(" ")
            self.write("user", f"<command-name>{name}</command-name>\n<command-args>{rest}</command-args>")
            self.write("user", f"Base directory for this skill: {self.home}/.claude/skills{name}", isMeta=True)
        else:
            self.write("user", prompt)
        if self.listing is not None:
            content = "\n".join(f"- {name}: {text}".removesuffix(": ") for name, text in self.listing.items())
            self.write("attachment", attachment={"type": "skill_listing", "content": content})
            self.listing = None
        for tool in tools:
            call = {"name": tool, "input": {}} if tool.istitle() else {"name": "Skill", "input": {"skill": tool}}
            self.write("assistant", [{"type": "tool_use", "id": "t", **call}])
            self.write("user", [{"type": "tool_result", "tool_use_id": "t", "content": "TOOL OUTPUT"}])
        if stop:
            return self.write("user", [{"type": "text", "text": "[Request interrupted by user]"}])
        return self.write("assistant", [{"type": "text", "text": "THE REPLY"}], isApiErrorMessage=fail)


def codex(home, prompt, *calls, listing="- bread: (file: /s/skills/loaf/SKILL.md)"):
    """A Codex session of one turn. A call is a shell command, or a whole payload."""
    text = f"<skills_instructions>\n### Available skills\n{listing}\n</skills_instructions>"
    lines = [
        ("session_meta", {"id": f"c{next(_ids)}", "cwd": "/s"}),
        ("response_item", {"type": "message", "role": "developer", "content": [{"text": text}]}),
        ("event_msg", {"type": "user_message", "message": prompt}),
    ]
    for call in calls:
        shell = {"type": "function_call", "arguments": json.dumps({"cmd": call})}
        lines.append(("response_item", call if isinstance(call, dict) else shell))
    file = home / ".codex" / "sessions" / f"rollout-{next(_ids)}.jsonl"
    file.parent.mkdir(parents=True, exist_ok=True)
    rows = (json.dumps({"timestamp": "2026-12-01T10:00:00Z", "type": kind, "payload": each}) for kind, each in lines)
    file.write_text("\n".join(rows) + "\n", encoding="utf-8")

"""The author's edits to a skill's prompts, whether these stand in its spec or in a kept draft.

Each returns the changes to files, which `revert` takes back.
"""

from collections.abc import Sequence
from dataclasses import replace

from skilldoctor.specs.editing import add_prompts, change_prompt, remove_prompt, writable_spec
from skilldoctor.specs.model import Prompt, PromptOrigin
from skilldoctor.specs.specfile import SpecChange, revert
from skilldoctor.triggers.drafting import saved_drafts
from skilldoctor.triggers.drafting.common import prompt_key
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.errors import UserError


class PromptEditor:
    """Edits the prompts of one skill. `target` has the skill's own spec, without the draft."""

    def __init__(self, target: EvalTarget) -> None:
        self._own, self._all, self._name = target.spec, saved_drafts.with_draft(target), target.skill.name
        self.path = writable_spec(target.skill.path, target.spec if target.spec.path else None)
        """The file that new prompts go to."""

    @property
    def prompts(self) -> tuple[Prompt, ...]:
        return self._all.spec.prompts

    def find(self, text: str) -> Prompt:
        if found := next((prompt for prompt in self.prompts if prompt.text == text), None):
            return found
        raise UserError("this prompt is no longer there")

    def add(self, prompts: Sequence[Prompt]) -> list[SpecChange]:
        """Add the author's own prompts. One that is in the draft leaves it, and is theirs from now on."""
        wanted = {prompt_key(prompt.text) for prompt in prompts}
        drafted = [
            known
            for known in self._all.spec.prompts
            if prompt_key(known.text) in wanted and self._is_in_saved_draft(known)
        ]
        changes = add_prompts(self.path, list(map(_approved, prompts)), self._name)
        return self._and_remove(changes, drafted)

    def put(self, prompt: Prompt) -> list[SpecChange]:
        """Add a prompt, or give the one with this text its label and its pin. A pin that is there stays."""
        known = next((known for known in self._own.prompts if known.text.strip() == prompt.text.strip()), None)
        if known is None:
            return self.add([prompt])
        new = replace(prompt, text=known.text, pinned=prompt.pinned or known.pinned)
        return [] if (new, new.pinned, new.origin) == (known, known.pinned, known.origin) else self.change(known, new)

    def change(self, old: Prompt, new: Prompt) -> list[SpecChange]:
        """A pin is the author's word and has to gate `eval`, so pinning a drafted prompt approves it."""
        if new.pinned and not old.pinned:
            if self._is_in_saved_draft(old):
                return self.add([new])
            new = _approved(new)
        return change_prompt(self._all.spec, old, new, self._name)

    def remove(self, prompt: Prompt) -> list[SpecChange]:
        return remove_prompt(self._all.spec, prompt, self._name)

    def approve(self, prompts: Sequence[Prompt]) -> list[SpecChange]:
        """Make drafted prompts the author's own, in the skill's spec."""
        drafted = [prompt for prompt in prompts if prompt.origin.is_draft]
        if not drafted:
            raise UserError("there is no drafted prompt here to approve")
        changes = (
            self.add(moving) if (moving := [prompt for prompt in drafted if self._is_in_saved_draft(prompt)]) else []
        )
        try:
            for prompt in (prompt for prompt in drafted if prompt not in moving):
                changes += change_prompt(self._own, prompt, replace(prompt, origin=PromptOrigin.AUTHOR), self._name)
        except UserError:
            revert(changes)
            raise
        return changes

    def _is_in_saved_draft(self, prompt: Prompt) -> bool:
        return saved_drafts.is_in_saved_draft(self._all, prompt)

    def _and_remove(self, changes: list[SpecChange], drafted: Sequence[Prompt]) -> list[SpecChange]:
        drafts = replace(self._all.spec, sources=self._all.spec.sources[len(self._own.sources) :])
        try:
            for prompt in drafted:
                changes += remove_prompt(drafts, prompt, self._name)
        except UserError:
            revert(changes)
            raise
        return changes


def _approved(prompt: Prompt) -> Prompt:
    return replace(prompt, origin=PromptOrigin.AUTHOR) if prompt.origin.is_draft else prompt

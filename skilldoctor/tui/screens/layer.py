"""A screen that lies over the main one."""

from typing import TypeVar

from textual.screen import ModalScreen

Answer = TypeVar("Answer")


class Layer(ModalScreen[Answer | None]):
    def action_close(self, answer: Answer | None = None) -> bool:
        """Two quick keys can both arrive before it has gone, and only the first may count."""
        on_top = self.app.screen is self
        if on_top:
            self.dismiss(answer)
        return on_top

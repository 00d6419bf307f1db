"""A line being typed. Textual's Input handles keys in a queue of its own, which Enter can overtake."""

import re

from notetui.text.display import printable

# Above the longest query, so that a large paste is refused with a message and not silently cut to fit.
_MAX_LENGTH = 5000


class TextField:
    def __init__(self, text: str = "") -> None:
        self.set(text)

    def set(self, text: str) -> None:
        self.text = printable(text[:_MAX_LENGTH])
        self.cursor = len(self.text)

    @property
    def is_at_end(self) -> bool:
        return self.cursor == len(self.text)

    def press(self, key: str, text: str = "") -> None:
        """What types a text, and readline's keys. Any other does nothing."""
        at, end = self.cursor, len(self.text)
        match key:
            case _ if text:
                self._replace(at, at, printable(text[: _MAX_LENGTH - end]))
            case "left":
                self.cursor = max(at - 1, 0)
            case "right":
                self.cursor = min(at + 1, end)
            case "home" | "ctrl+a":
                self.cursor = 0
            case "end" | "ctrl+e":
                self.cursor = end
            case "ctrl+left" | "alt+left" | "alt+b":
                self.cursor = self._word_start()
            case "ctrl+right" | "alt+right" | "alt+f":
                word = re.compile(r"\S+").search(self.text, at)
                self.cursor = word.end() if word else end
            case "backspace" | "shift+backspace":
                self._replace(max(at - 1, 0), at)
            case "delete" | "ctrl+d":
                self._replace(at, at + 1)
            case "ctrl+w" | "ctrl+backspace" | "alt+backspace":
                self._replace(self._word_start(), at)
            case "ctrl+u":
                self._replace(0, at)
            case "ctrl+k":
                self._replace(at, end)

    def _word_start(self) -> int:
        return self.text[: self.cursor].rstrip().rfind(" ") + 1

    def _replace(self, start: int, end: int, text: str = "") -> None:
        self.text = self.text[:start] + text + self.text[end:]
        self.cursor = start + len(text)

"""A list to choose from, which typing narrows."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from msgspec import Struct, field

from notetui.tui.model.text_field import TextField


class Option(NamedTuple):
    label: str
    detail: str
    choose: Callable[[], None]
    forget: Callable[[], None] | None = None

    @property
    def words(self) -> str:
        """What typing narrows by. That is not a count or a line's number."""
        return f"{self.label} {self.detail * (not self.detail.replace(',', '').isdigit())}".casefold()


class Picker(Struct, eq=False):
    title: str
    source: Callable[[], list[Option]]
    """It is called on a worker's thread."""
    ticked: Callable[[], Collection[str]] | None = None
    """The labels that are chosen, in a list where several may be. Choosing one of them again takes it back."""
    typed: Callable[[str], list[Option]] | None = None
    """Options that are made of the typed text."""
    empty: str = "Nothing matches."
    prompt: TextField = field(default_factory=TextField)
    options: list[Option] | None = None
    shown: list[Option] = []
    row: int = 0
    """Until something is typed, it stays as it was given."""
    just_ticked: bool = False
    """Nothing has been typed since a tick, so Enter only closes, and typing starts afresh."""

    @property
    def option(self) -> Option | None:
        return self.shown[self.row] if self.shown else None

    def fill(self, options: list[Option]) -> None:
        """Shows those that the typed text leaves."""
        self.options, shown, text = options, options, self.prompt.text
        for word in text.casefold().split():
            shown = [option for option in shown if word in option.words]
        if wanted := text.casefold().strip():
            shown = sorted(shown, key=lambda option: _distance(option.label.strip().casefold(), wanted))
        is_listed = any(option.label == text for option in shown)
        self.shown = [*shown, *(self.typed(text) if self.typed and not is_listed else [])]
        self.move(0)

    def press(self, key: str, text: str) -> None:
        before = self.prompt.text
        if self.just_ticked and text:
            self.prompt, self.just_ticked = TextField(), False
        self.prompt.press(key, text)
        if self.prompt.text != before:
            self.row = 0
            if self.options is not None:
                self.fill(self.options)

    def move(self, by: int) -> None:
        self.row = max(min(self.row + by, len(self.shown) - 1), 0)

    def tick(self) -> None:
        if self.option:
            self.option.choose()
            self.just_ticked = True

    def accept(self) -> None:
        """Enter never takes a tick back."""
        if self.option and not self.just_ticked and not (self.ticked and self.option.label in self.ticked()):
            self.option.choose()

    def forget(self) -> None:
        if self.option and self.option.forget:
            self.option.forget()
            self.fill([each for each in self.options or () if each is not self.option])


def _distance(label: str, wanted: str) -> int:
    return (label != wanted) + (not label.startswith(wanted)) + (wanted not in label)

"""Note text on its way to a terminal."""

# Controls could drive the terminal, and direction overrides could reorder what is round them.
_UNSAFE = [*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A), *range(0xD800, 0xE000)]
_SHOWN = {**dict.fromkeys(_UNSAFE, "\ufffd"), **dict.fromkeys(map(ord, "\t\n\r\u2028\u2029"), " ")}
_SHOWN_IN_LINES = {**_SHOWN, ord("\t"): "\t", ord("\n"): "\n"}


def printable(text: str) -> str:
    """The text on one line and harmless, character for character, so that offsets hold."""
    return text if text.isprintable() else text.translate(_SHOWN)


def printable_lines(text: str) -> str:
    """As `printable`, but with its line feeds and tabs."""
    return text.translate(_SHOWN_IN_LINES)

"""Drop encoded runs, which nobody searches for, and keep the lines round them where they are."""

import re
import string

_LONG_RUN = 200  # A SHA-512 digest in hex is 128 long, and stays.
_WRAPPED_LINE = 60
_LONGEST_URL = 2000

_ALPHABET = (string.ascii_letters + string.digits + "+/=_-").encode()
_SHAPES = bytes(ord("a") if byte in _ALPHABET else ord(" ") for byte in range(256))
_DATA_URI = re.compile(
    r"data:(?:[\w.+-]{1,40}/[\w.+-]{1,80})?(?:;[\w=.-]{1,40}){0,4};base64,[A-Za-z0-9+/=%_-]+"
    r"|data:[\w.+-]{1,40}/[\w.+-]{1,80}(?:;[\w=.-]{1,40}){0,4},[!#-&*-;=?-~]{100,}"
)
_RUN = re.compile(rf"(?<![\w+/=-])[\w+/=-]{{{_LONG_RUN},}}", re.ASCII)
_URL_SO_FAR = re.compile(r"://[!-~]*")
_WRAPPED = re.compile(
    r"^[ \t]*+[A-Za-z0-9+/]{60,199}+\n(?:[ \t]*+[A-Za-z0-9+/]{60,199}+={0,2}$\n?){2,1000}"
    r"(?:[ \t]*+[A-Za-z0-9+/]++={1,2}$)?",
    re.MULTILINE,
)


def without_blobs(text: str) -> str:
    if "data:" in text:
        text = _DATA_URI.sub("", text)
    # Far quicker than a pattern at telling that an ordinary note has no long run.
    shapes = text.encode().translate(_SHAPES)
    if b"a" * _WRAPPED_LINE not in shapes:
        return text
    if b"a" * _WRAPPED_LINE + b" " + b"a" * _WRAPPED_LINE in shapes or b"a" * _WRAPPED_LINE + b"  " in shapes:
        text = _WRAPPED.sub(_drop_lines, text)
    if b"a" * _LONG_RUN in shapes:
        text = _RUN.sub(_drop_run, text)
    return text


def _drop_lines(match: re.Match[str]) -> str:
    block = match[0]
    first, second, _ = block.split(None, 2)
    # A column of hashes has one case, and a column of paths is ragged.
    is_base64 = len(first) == len(second) and first not in (first.lower(), first.upper())
    return "\n" * block.count("\n") if is_base64 else block


def _drop_run(match: re.Match[str]) -> str:
    run = match[0]
    is_words_or_rule = sum(map(run.count, "-_/=+")) > len(run) / 10
    return run if is_words_or_rule or _is_in_url(match) else ""


def _is_in_url(match: re.Match[str]) -> bool:
    scheme = match.string.rfind("://", max(0, match.end() - _LONGEST_URL), match.end())
    return scheme >= 0 and _URL_SO_FAR.fullmatch(match.string, scheme, match.end()) is not None

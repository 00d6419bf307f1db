"""The files in a zip, each as a source of its own. Nothing is unpacked to disk."""

import errno
import posixpath
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from notetui.sources.source import MAX_EXPORT_BYTES, MB, Source, Unreadable, too_large

_ENCRYPTED_FLAG = 1
_DAMAGED = "the zip is cut short or damaged; download it again"
_MAX_GROWTH = 20
"""A real zip hardly shrinks when it is zipped again."""
_READ = re.compile(r".*\.json", re.IGNORECASE)


@dataclass(kw_only=True)
class Member(Source):
    """Its path counts from the top of its archive."""

    opener: Callable[[], IO[bytes]]
    others: dict[str, "Member"] = field(default_factory=dict, repr=False)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with damage_named(_DAMAGED), self.opener() as file:
            yield file

    def beside(self, name: str) -> Source | None:
        return self.others.get(posixpath.normpath(posixpath.join(posixpath.dirname(self.path), name)))


def read(source: Source) -> Iterator[Member]:
    is_inner = isinstance(source, Member)
    with source.open() as file, damage_named(_DAMAGED), ZipFile(file) as archive:
        listed = [info for info in archive.infolist() if not posixpath.basename(info.filename).startswith("._")]
        infos = [info for info in listed if _READ.fullmatch(info.filename) or (not is_inner and _is_zip(info))]
        if sum(info.file_size for info in infos) > MAX_EXPORT_BYTES:
            raise too_large(MAX_EXPORT_BYTES, "an export, once it is unpacked")
        # Each step back would unpack an inner zip again from its start.
        for info in sorted(infos, key=lambda info: info.header_offset if is_inner else info.filename):
            if _is_zip(info) and info.file_size > 16 * MB + _MAX_GROWTH * info.compress_size:
                source.warn(f"{info.filename}: unpacks to more than {_MAX_GROWTH} times its size; unzip it")
                continue
            opener = partial(member_file, archive, info)
            yield Member(source.root, info.filename.replace("\\", "/"), info.file_size, source.modified, opener=opener)


def _is_zip(info: ZipInfo) -> bool:
    return info.filename.lower().endswith(".zip")


def member_file(archive: ZipFile, member: ZipInfo) -> IO[bytes]:
    """It gives no more than `member.file_size` bytes, so that size can be trusted as a bound."""
    if member.flag_bits & _ENCRYPTED_FLAG:
        raise Unreadable("locked with a password; unzip it")
    # The library unpacks the other methods without a bound on memory.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise Unreadable("packed by an unusual method; unzip it")
    return archive.open(member)


@contextmanager
def damage_named(reason: str) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, EOFError, zlib.error) as error:
        raise Unreadable(reason) from error
    except OSError as error:
        # A damaged directory makes the library seek to before the file's start.
        raise Unreadable(reason) if error.errno == errno.EINVAL else error from None

"""The files in a zip or a tar, each as a source of its own. Nothing is unpacked to disk."""

import errno
import io
import posixpath
import re
import tarfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial
from itertools import islice, product
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from msgspec import field

from notetui.sources.formats import ARCHIVE, EXPORT_NAME, reader_of
from notetui.sources.references import MemberIds
from notetui.sources.source import BLOCK, MAX_EXPORT_BYTES, MB, Source, Unreadable, too_large

MAX_MEMBERS = 200_000
MAX_GROWTH = 100
"""How many times its size an archive may unpack to, beyond its first 64 MB."""
_HELD = 200 * MB
"""A member up to this size is unpacked at once, since each step back in it would start the unpacking again."""
_STREAMED = (".json", ".jsonl", ".enex")
_ENCRYPTED_FLAG, _UTF8_FLAG = 1, 1 << 11
_DAMAGED = "the archive is cut short or damaged; download it again"
_BACKUP = "a backup or a copy of notes that are in the folder, so it is passed over; unzip it elsewhere to search it"
_SAMPLE = 12
_COMMON_NAME = re.compile(r"(?:^|/)(?:readme|index|license|changelog|untitled|chat)\.\w+$", re.IGNORECASE)
_MEDIA = re.compile(r"[^.]*|.*\.(?:png|jpe?g|gif|svg|webp|heic|dat|3gp|m4a|mp[34]|wav|mov|css)", re.IGNORECASE)

_Listed = tuple[str, int, float, Callable[[], IO[bytes]]]
"""A member's path, size and time, and what opens it."""


class Member(Source, kw_only=True):
    """Its path counts from the top of the outermost archive."""

    others: dict[str, "Member"] = field(default_factory=dict)
    is_in_export: bool = False
    """Whether it lies beside an export of chats."""
    outermost: Source
    room: dict[bool, int] | None
    """The bytes that are left to unpack, for archives and for other files. None in an archive inside another."""

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with damage_named(_DAMAGED), super().open() as file:
            yield file if self.size > _HELD or self.path.lower().endswith(_STREAMED) else io.BytesIO(file.read())

    def at(self, path: str, *, may_appear: bool = True) -> Source | None:
        return self.others.get(path)


def read(archive: Source) -> Iterator[Member]:
    if isinstance(archive, Member):
        source, room, top = archive.outermost, archive.room, f"{archive.path}/"
    else:
        most = min(64 * MB + MAX_GROWTH * archive.size, MAX_EXPORT_BYTES)
        source, room, top = archive, {True: most, False: most}, ""
    if room is None:
        raise Unreadable("past the limit of one archive inside another; unzip it")
    with archive.open() as file, damage_named(_DAMAGED):
        listing = _in_tar(file, archive) if archive.path.lower().endswith(".jex") else _in_zip(file)
        listed = list(islice(listing, MAX_MEMBERS + 1))
        if len(listed) > MAX_MEMBERS:
            raise Unreadable(f"has more than the limit of {MAX_MEMBERS:,} files; unzip it")
        members = _admitted(listed, top, source, None if top else room)
        readers = {path: reader_of(member) for path, member in members.items()}
        wanted = [member for path, member in members.items() if readers[path]]
        if _is_backup([each.path.removeprefix(top) for each in wanted], source):
            archive.warn(_BACKUP)
            # An export's chats are known by their ids, so a newer copy takes the place of an older.
            wanted = [each for each in wanted if re.search(EXPORT_NAME, each.path)]
        elif any(each.is_in_export or not each.path.lower().endswith(".json") for each in wanted):
            for member in members.values():
                if not (readers[member.path] or _MEDIA.fullmatch(member.name) or "Takeout/" in member.path):
                    source.pass_over("files", posixpath.splitext(member.name)[1].lower())
        for is_archive, left in room.items():
            if (size := sum(each.size for each in wanted if (readers[each.path] == ARCHIVE) == is_archive)) > left:
                if size > MAX_EXPORT_BYTES:
                    raise too_large(MAX_EXPORT_BYTES, "an archive, once it is unpacked")
                raise Unreadable(f"unpacks to more than the limit of {MAX_GROWTH} times its size; unzip it")
            room[is_archive] -= size
        # A large inner archive can only be read from its start to its end.
        yield from wanted if top else sorted(wanted, key=lambda each: each.path)


def _admitted(listed: list[_Listed], top: str, source: Source, room: dict[bool, int] | None) -> dict[str, Member]:
    every = {}
    new = partial(Member, source.root, gate=source.gate, outermost=source, room=room)
    for name, size, modified, opener in listed:
        path = top + posixpath.normpath(name.replace("\\", "/")).lstrip("/")
        every[path] = new(path, size, modified or source.modified, opener=opener)
    members = {path: every[path] for path in source.admitted(every, lambda path: every[path].note_bytes())}
    is_export = any(re.search(EXPORT_NAME, path) for path in members)
    ids = None if top else MemberIds(members)
    for member in members.values():
        member.others, member.is_in_export, member.graph = members, is_export, ids
    return members


def _is_backup(paths: list[str], source: Source) -> bool:
    """Whether half of its notes are in one place of the notes folder too, by their paths less some first folders."""
    paths = sorted(path for path in paths if not (_COMMON_NAME.search(path) or re.search(EXPORT_NAME, path)))
    if not (sample := [path.split("/") for path in paths[:: len(paths) // _SAMPLE + 1]]):
        return False
    beside = source.path.removesuffix(source.name)
    likely = (source.top, beside, f"{source.top}{source.stem}/", f"{beside}{source.stem}/")  # It may yet be unpacked.
    for place, folders in product(dict.fromkeys((*likely, *_places(sample, source))), range(min(6, *map(len, sample)))):
        copies = {place + "/".join(parts[folders:]) for parts in sample} - {source.path}
        if 2 * sum(bool(source.at(copy, may_appear=place in likely)) for copy in copies) >= len(sample):
            return True
    return False


def _places(sample: list[list[str]], source: Source) -> list[str]:
    """The folders that most often hold a file of the same name, without the folders that the two paths share."""
    if not source.graph:
        source.depends_on.append(BLOCK)  # It is then read again by the process that knows the folder's files.
        return []
    by_name = {parts[-1]: parts for parts in sample}
    places: Counter[str] = Counter()
    for path in source.graph.paths:
        if parts := by_name.get(path.rpartition("/")[2]):
            tails = ("/".join(parts[n:]) for n in range(len(parts)))
            shared = next(tail for tail in tails if f"/{path}".endswith(f"/{tail}"))
            places[path.removesuffix(shared)] += 1
    return [place for place, count in places.most_common(3) if count > 1]


def _in_zip(file: IO[bytes]) -> Iterator[_Listed]:
    archive = ZipFile(file)
    for info in sorted(archive.infolist(), key=lambda info: info.header_offset):
        name, modified = info.filename, 0.0
        with suppress(ValueError):  # A Mac writes names in UTF-8, and does not say so.
            name = name if info.flag_bits & _UTF8_FLAG else name.encode("cp437").decode()
        with suppress(ValueError, OverflowError, OSError):
            modified = datetime(*info.date_time).timestamp() if info.date_time[0] > 1980 else 0.0
        if not name.endswith(("/", "\\")):
            yield name, info.file_size, modified, partial(member_file, archive, info)


def _in_tar(file: IO[bytes], source: Source) -> Iterator[_Listed]:
    archive = tarfile.TarFile(fileobj=file, errors="replace")
    with suppress(tarfile.ReadError):
        for info in archive:
            if info.isfile():
                yield info.name, info.size, info.mtime, partial(archive.fileobject, archive, info)
    # The library takes a damaged header for the end, which is a block of zeros.
    file.seek(archive.offset)
    if file.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        source.warn(_DAMAGED)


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
    except (BadZipFile, tarfile.TarError, EOFError, zlib.error, NotImplementedError, UnicodeDecodeError) as error:
        raise Unreadable(reason) from error
    except OSError as error:
        # A damaged directory makes the library seek to before the file's start.
        raise Unreadable(reason) if error.errno == errno.EINVAL else error from None

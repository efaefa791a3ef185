"""From a path to the files in it, through folders and archives, with nothing unpacked to disk."""

import bz2
import gzip
import io
import logging
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple

from minitok.errors import MinitokError

logger = logging.getLogger("minitok")

HEAD = 65_536  # bytes, from which a file's kind is told
DEEPEST_ARCHIVE = 4
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)
DECOMPRESSORS = (gzip.open, bz2.open, partial(lzma.open, format=lzma.FORMAT_XZ))
HEADER = 12  # bytes; enough for each of these to refuse another format


class Source(NamedTuple):
    """One open file of a corpus, already unpacked."""

    name: str  # as messages call it
    ending: str  # in lower case, and without that of any compression
    head: bytes
    stream: io.BufferedReader  # from the start, the head included
    is_packed: bool  # in an archive or compressed, and so unable to go backwards


def damaged(name: str, error: BaseException | str) -> MinitokError:
    if isinstance(error, OSError) and error.strerror:
        return MinitokError(f"Cannot read {name}: {error.strerror}. Check the path.")
    return MinitokError(f"{name}: it is cut short or damaged ({error}). Copy or download it again.")


@cache
def warn_once(message: str) -> None:
    """Training reads a corpus several times, and one note on it is enough."""
    logger.warning(message)


def is_clutter(name: str) -> bool:
    """Whether this is a hidden file, or one that an operating system leaves in a folder."""
    parts = [part.lower() for part in PurePath(name).parts if part != ".."]
    return any(part[0] == "." or part in ("__macosx", "thumbs.db", "desktop.ini") for part in parts)


def without_clutter(names: list[str], place: object) -> list[str]:
    """The names, sorted, without the clutter. Log what is left out."""
    if clutter := [name for name in names if is_clutter(name)]:
        warn_once(f"Left out {len(clutter)} hidden file(s) in {place}, such as {clutter[0]}.")
    return sorted(name for name in names if not is_clutter(name))


def sources(path: Path, above: tuple[Path, ...] = ()) -> Iterator[Source]:
    """Each file under the path. `above` holds the folders that are being read already."""
    try:
        if not path.is_dir():
            with buffered(io.FileIO(path)) as stream:
                yield from opened(stream, str(path), path.name, depth=0)
        elif path.resolve() not in above:  # a link can lead back to a folder that is being read
            for name in without_clutter([each.name for each in path.iterdir()], path):
                yield from sources(path / name, (*above, path.resolve()))
    except DAMAGE as error:
        raise damaged(str(path), error) from error


def buffered(raw: Any) -> io.BufferedReader:
    return io.BufferedReader(raw, HEAD)


def decompressor_for(head: bytes) -> Callable[..., Any] | None:
    """The one that does not refuse the file's header. Endings are often wrong."""
    for decompressor in DECOMPRESSORS:
        try:
            decompressor(io.BytesIO(head[:HEADER].ljust(HEADER))).read()
        except EOFError:  # it accepts the header, and wants the rest
            return decompressor
        except (OSError, lzma.LZMAError):
            continue
    return None


def is_tar(head: bytes) -> bool:
    try:
        tarfile.TarInfo.frombuf(head[: tarfile.BLOCKSIZE], "utf-8", "replace")
    except tarfile.HeaderError:
        return False
    return True


def opened(stream: io.BufferedReader, name: str, file_name: str, depth: int) -> Iterator[Source]:
    """The files in a stream, unpacked."""
    if depth > DEEPEST_ARCHIVE:
        raise MinitokError(f"{name} is an archive inside an archive. Unpack the outer one.")
    ending = PurePath(file_name).suffix.lower()
    head = stream.peek(HEAD)
    if decompressor := decompressor_for(head):
        inner = PurePath(file_name).stem if ending in (".gz", ".xz", ".bz2") else file_name
        with buffered(decompressor(stream)) as unpacked:
            yield from opened(unpacked, name, inner, depth + 1)
            # In a file of several streams, bz2 and lzma take a damaged one for the end.
            if not unpacked.read(1) and any(stream.read(HEAD)):
                raise damaged(name, "only its first part can be decompressed")
    elif is_tar(head):
        yield from tar_members(
            stream if stream.seekable() else io.BytesIO(stream.read()), name, depth
        )
    elif depth == 0 and stream.seekable() and head.startswith(b"PK") and is_zip_of_files(name):
        yield from zip_members(name)
    else:
        yield Source(name, ending, head, stream, is_packed=depth > 0)


def is_zip_of_files(name: str) -> bool:
    """A Word file or a spreadsheet is a zip too, but its parts are no texts."""
    if not zipfile.is_zipfile(name):
        return False
    with zipfile.ZipFile(name) as archive:
        return {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist())


def zip_members(name: str) -> Iterator[Source]:
    with zipfile.ZipFile(name) as archive:
        files = [entry for entry in archive.infolist() if not entry.is_dir()]
        wanted = set(without_clutter([entry.filename for entry in files], name))
        for entry in sorted(files, key=lambda entry: entry.filename.split("/")):
            if entry.filename in wanted:
                try:
                    member = buffered(archive.open(entry))
                except RuntimeError as error:  # a password, or a rare kind of compression
                    raise MinitokError(f"Cannot open {name}: {error}. Unpack it first.") from None
                with member:
                    yield from opened(member, f"{name}/{entry.filename}", entry.filename, depth=1)


def tar_members(stream: IO[bytes], name: str, depth: int) -> Iterator[Source]:
    clutter = []
    with tarfile.open(fileobj=stream, mode="r:") as archive:
        for entry in archive:
            if entry.isdir() or is_clutter(entry.name):
                if entry.isfile():
                    clutter.append(entry.name)
            elif entry.isfile() and (member := archive.extractfile(entry)):
                yield from opened(buffered(member), f"{name}/{entry.name}", entry.name, depth + 1)
            else:
                raise MinitokError(
                    f"{name}/{entry.name} is a link, not a file. Unpack the archive."
                )
    without_clutter(clutter, name)  # only to log what was left out
    # `tarfile` takes a missing or damaged header for the end. After the real end there are zeros.
    # Reading them also makes gzip verify its checksum.
    are_zeros = [not any(block) for block in iter(partial(stream.read, HEAD), b"")]
    if not (are_zeros and all(are_zeros)):
        raise damaged(name, "the archive does not end after the last file that could be read")

"""Files as text, whatever they were saved with."""

import gzip
import zlib
from pathlib import Path

import charset_normalizer

from ..errors import InputError
from . import limits

_GZIP_MAGIC = b"\x1f\x8b"


def read_bytes(path: str | Path, limit_bytes: int = limits.TEXT_BYTES) -> bytes:
    """Return a file's content, decompressed if it is gzip.

    Raises InputError if it is missing, unreadable, damaged or larger than `limit_bytes`.
    """
    try:
        with Path(path).open("rb") as file:
            packed = file.peek(2).startswith(_GZIP_MAGIC)
            data = (gzip.GzipFile(fileobj=file) if packed else file).read(limit_bytes + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: the gzip data is damaged or cut off ({error})") from None
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from None
    if len(data) > limit_bytes:
        raise InputError(f"{path}: larger than the limit of {limit_bytes // limits.MEGABYTE} MB")
    return data


def read_text(path: str | Path, limit_bytes: int = limits.TEXT_BYTES) -> str:
    """Return a file's text, with no byte order mark and with `\\n` ending its lines.

    Raises InputError as `read_bytes` does, and for a file that is not text.
    """
    text = charset_normalizer.from_bytes(read_bytes(path, limit_bytes)).best()
    if text is None:
        raise InputError(f"{path}: not a text file; save it as UTF-8 text")
    return str(text).replace("\r\n", "\n").replace("\r", "\n")

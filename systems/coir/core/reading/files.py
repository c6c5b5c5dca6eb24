"""Reads a file, up to a limit, as bytes, text or JSON."""

from typing import Any

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError, CoirError


def read_bytes(file: AssetFile, limit: int, refusal: type[CoirError] = AssetError) -> bytes:
    try:
        with file.open("rb") as stream:
            data = stream.read(min(file.stat().st_size, limit) + 1)
    except OSError as error:
        cause = f"The file cannot be read ({error.strerror})"
        raise refusal(cause, "Check its name and permissions.", path=file) from None
    if len(data) > limit:
        raise refusal(f"The file is larger than {limit >> 20} MB", "Split it up.", path=file)
    return data


def read_utf8(file: AssetFile, limit: int, refusal: type[CoirError] = AssetError) -> str:
    """The file's text, with every kind of line ending turned into a newline."""
    try:
        text = read_bytes(file, limit, refusal).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise refusal("The text is not UTF-8", "Save it as UTF-8.", path=file, line=line) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_json(file: AssetFile, limit: int, remedy: str, **options: Any) -> Any:
    """Parses JSON that a tool exported. `remedy` goes in the error, and `options` go to `json.loads`."""
    import json

    try:
        return json.loads(read_bytes(file, limit), **options)
    except (ValueError, RecursionError) as error:
        cause, line = getattr(error, "msg", error), getattr(error, "lineno", None)
        raise AssetError(f"The JSON cannot be read ({cause})", remedy, path=file, line=line) from None


def head(file: AssetFile, size: int = 4096) -> bytes:
    """The first bytes of a file, for detecting its kind. An unreadable file gives no bytes."""
    try:
        with file.open("rb") as stream:
            return stream.read(size)
    except OSError:
        return b""


def decoded(data: bytes, file: AssetFile) -> str:
    """Detects the encoding, for files that tools save in their computer's code page."""
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        raise AssetError("The file is not text in a known encoding", "Save it as UTF-8.", path=file) from None

"""Reads a file, up to a limit, as bytes, text or JSON."""

from typing import Any

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError, CoirError


def read_bytes(path: AssetFile, limit: int, refusal: type[CoirError] = AssetError) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(min(path.stat().st_size, limit) + 1)
    except OSError as error:
        cause = f"The file cannot be read ({error.strerror})"
        raise refusal(cause, "Check its name and permissions.", path=path) from None
    if len(data) > limit:
        raise refusal(f"The file is larger than {limit >> 20} MB", "Split it up.", path=path)
    return data


def read_utf8(path: AssetFile, limit: int, refusal: type[CoirError] = AssetError) -> str:
    """Every line ends in a plain newline."""
    try:
        text = read_bytes(path, limit, refusal).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise refusal("The text is not UTF-8", "Save it as UTF-8.", path=path, line=line) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_json(path: AssetFile, limit: int, remedy: str, **options: Any) -> Any:
    """For files that a tool exports. `remedy` says how to get a whole one. `options` are json's."""
    import json

    try:
        return json.loads(read_bytes(path, limit), **options)
    except (ValueError, RecursionError) as error:
        cause, line = getattr(error, "msg", error), getattr(error, "lineno", None)
        raise AssetError(f"The JSON cannot be read ({cause})", remedy, path=path, line=line) from None


def head(path: AssetFile, size: int = 4096) -> bytes:
    """The start of a file, to tell its kind by. One that cannot be read has none."""
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError:
        return b""


def decoded(data: bytes, path: AssetFile) -> str:
    """For files that tools save in the encoding of their computer."""
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        raise AssetError("The file is not text in a known encoding", "Save it as UTF-8.", path=path) from None

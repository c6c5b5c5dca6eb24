"""Reads a file, up to a limit, as bytes, text or JSON."""

from typing import Any

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError, CoirError

NOT_UTF8 = "The text is not UTF-8", "Save it as UTF-8."

_LEAST_CONFIDENCE = 0.01
"""chardet gives a short table 0.01 to 0.1 even when it is right, so its own threshold of 0.2 is too high."""
_LEAD_OVER_KOREAN = 2
"""Common Korean syllables have the bytes of common Chinese characters, so Chinese must win by this factor."""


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


def read_utf8(
    file: AssetFile, limit: int, refusal: type[CoirError] = AssetError, errors: str = "strict"
) -> str:
    """The file's text, with every kind of line ending turned into a newline. `errors` goes to `decode`."""
    try:
        text = read_bytes(file, limit, refusal).decode("utf-8-sig", errors)
    except UnicodeDecodeError as error:
        raise refusal(*NOT_UTF8, path=file, line=_line_of(error)) from None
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


def decoded(data: bytes, file: AssetFile, *, accept_doubtful: bool = False) -> str:
    """Detects the encoding, for files that tools save in their computer's code page.

    If the guess is doubtful, the error gives the first line that is not UTF-8.
    """
    import chardet

    best, *others = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=len(data) + 1,
        prefer_superset=True,
        exclude_encodings=["cp437"],  # Its model of ANSI art wins on any table that is mostly numbers.
        no_match_encoding=None,
    )
    rivals = (each["confidence"] for each in others if (best["language"], each["language"]) == ("zh", "ko"))
    is_doubtful = best["confidence"] < max(_LEAST_CONFIDENCE, min(_LEAD_OVER_KOREAN * next(rivals, 0), 1))
    encoding = None if is_doubtful and not accept_doubtful else best["encoding"]
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        cause = "This line is not UTF-8, and the file's encoding cannot be told for certain"
        raise AssetError(cause, "Save it as UTF-8.", path=file, line=_line_of(error)) from None


def _line_of(error: UnicodeDecodeError) -> int:
    return len(error.object[: error.start + 1].splitlines())

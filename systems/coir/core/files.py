"""Reads a whole file, up to a limit."""

from pathlib import Path

from coir.core.errors import AssetError, CoirError


def read_bytes(path: Path, limit: int, refusal: type[CoirError] = AssetError) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(min(path.stat().st_size, limit) + 1)
    except OSError as error:
        cause = f"The file cannot be read ({error.strerror})"
        raise refusal(cause, "Check its name and permissions.", path=path) from None
    if len(data) > limit:
        raise refusal(f"The file is larger than {limit >> 20} MB", "Split it up.", path=path)
    return data

"""Dates as people write them: 2024-03-31, 31.03.2024, 3/31/24, 31 Mar 2024 and 2024年3月31日, with a time."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime, time
from unicodedata import normalize

from coir.core.errors import BadValueError
from coir.formats.tables.sheet import Cell

# Not calendar.month_name, which follows the player's locale.
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name[:length]: number for number, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, len(name))
}
_CLOCK = re.compile(
    r"(?<![\d:])t?(\d\d?)(:\d\d(?::\d\d(?:[.,]\d+)?)?) ?([ap]m)? ?(?:utc|gmt)?(z|[-+]\d\d(?::?\d\d)?)?$"
)
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(?:\d{4}|\d\d)\b")
_FILLERS = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b|\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|\bof\b|\bat\b")


def day_comes_first(cells: Iterable[Cell]) -> bool | None:
    """Whether the day comes first, if dates such as 31/03/2024 show it; otherwise None."""
    found = filter(None, (_YEAR_LAST.match(cell) for cell in cells if type(cell) is str))
    proofs = {int(date[1]) > 12 for date in found if max(int(date[1]), int(date[3])) > 12}
    return proofs.pop() if len(proofs) == 1 else None


def read_datetime(cell: Cell, day_first: Callable[[], bool | None]) -> datetime:
    """Reads one date. `day_first` is called only for an ambiguous one, such as 01/02/2024."""
    text = normalize("NFKC", str(cell)[:100])
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if re.fullmatch(r"\d+([.,]\d+)?", text):
        remedy = "Format the column as dates, or write it as 2024-03-31."
        raise BadValueError(f"{cell!r} is a count of days or seconds from an unknown start", remedy)
    text, clock = _split_clock(text.lower())
    parts = re.findall(r"\d+|[a-z]+", _FILLERS.sub("", text))
    names = [part for part in parts if part in _MONTH_NUMBERS]
    if len(parts) != 3:
        raise ValueError
    if names:
        parts.remove(names[0])
        day, year = reversed(parts) if len(parts[0]) == 4 else parts
        month = str(_MONTH_NUMBERS[names[0]])
    elif len(parts[0]) == 4:
        year, month, day = parts
    else:
        day, month, year = parts
        if not _is_day_first(text, int(day), int(month), day_first):
            day, month = month, day
    if len(year) not in (2, 4):
        raise ValueError
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
    return datetime.combine(datetime(century + int(year), int(month), int(day)), clock)


def read_time(cell: Cell) -> time:
    rest, clock = _split_clock(str(cell)[:100].lower())
    if rest.strip():
        raise ValueError
    return clock


def _split_clock(text: str) -> tuple[str, time]:
    if not (found := _CLOCK.search(text)):
        return text, time()
    hour, rest, half, zone = found.groups("")
    hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
    if not zone and text.endswith(("utc", "gmt")):
        zone = "z"
    return text[: found.start()], time.fromisoformat(f"{hours:02}{rest}{zone.upper()}")


def _is_day_first(text: str, first: int, second: int, day_first: Callable[[], bool | None]) -> bool:
    if first == second or max(first, second) > 12:
        return first >= second
    if (proven := day_first()) is not None:
        return proven
    if "." in text:
        return True
    remedy = "Write it as 2024-03-31, or load the table with day_first=True or day_first=False."
    raise BadValueError(f"In {text.strip()!r}, either the day or the month could come first", remedy)

"""Tables in separated text, in whatever encoding and with whatever separator they were saved."""

import codecs
import csv
import re
from collections import Counter, deque
from collections.abc import Sequence
from contextlib import suppress
from io import StringIO
from itertools import islice, pairwise

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.core.reading.files import decoded
from coir.formats.tables.sheet import Sheet

_SEPARATORS = ",;\t|"
_LINES_SAMPLED = 60
_DOS_END_OF_FILE = "\x1a"
_SEP_LINE = re.compile(r'\A"?sep=(.)"?[^\w\r\n]*(?=[\r\n])', re.IGNORECASE)


def read_separated(data: bytes, file: AssetFile) -> Sheet:
    _check_last_character(data, file)
    text = decoded(data, file).removesuffix(_DOS_END_OF_FILE)
    stated = _SEP_LINE.match(text)
    lines = StringIO(text[stated.end() if stated else 0 :], newline=None).readlines()
    is_unended = bool(lines) and not lines[-1].endswith("\n") and bool(lines[-1].strip())
    lines += "\n", "\n"  # So that an unclosed quote spans lines even in the last row, and is detected.
    separator = stated[1] if stated else _separator(lines, file)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        rows = list(reader)
    except csv.Error as error:
        remedy = "Look for a quote that is never closed, at or above this line."
        raise AssetError(
            f"The row cannot be read ({error})", remedy, path=file, line=reader.line_num
        ) from None
    numbers = range(1, len(rows) + 1) if len(rows) == len(lines) else _first_lines(lines, separator, file)
    quoted: set[int] = set()
    if '"' in text:
        _keep_stray_quotes(rows, numbers, lines, separator)
        quoted = _quoted_on_purpose(rows, numbers, lines, separator)
    unended = len(rows) - 3 if is_unended else None
    return Sheet(file, "", rows, numbers, separator, unended=unended, quoted=quoted)


def _check_last_character(data: bytes, file: AssetFile) -> None:
    """Refuses UTF-8 that ends within a character. It would otherwise be detected as another encoding."""
    if data[-1:].isascii():
        return
    with suppress(UnicodeDecodeError):
        decoder = codecs.getincrementaldecoder("utf-8")()
        if not decoder.decode(data).isascii() and decoder.getstate()[0]:
            cause = "The file is cut short in the middle of a character"
            raise AssetError(cause, "Restore it.", path=file, line=data.count(b"\n") + 1)


def _keep_stray_quotes(
    rows: list[list[str]], numbers: Sequence[int], lines: list[str], separator: str
) -> None:
    """In `"Big" sword` the quotes are part of the text, and `csv` would drop them."""
    with suppress(csv.Error):
        deque(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), maxlen=0)
        return
    mark = re.escape(separator)
    cell = re.compile(rf' *+(?:"((?:[^"]|"")*+)" *|([^{mark}]*)){mark}')
    for index, (start, end) in enumerate(pairwise(numbers)):
        if end == start + 1 and '"' in (line := lines[start - 1]):
            found = cell.findall(line.removesuffix("\n") + separator)
            rows[index] = [plain or quoted.replace('""', '"') for quoted, plain in found]


def _quoted_on_purpose(
    rows: list[list[str]], numbers: Sequence[int], lines: list[str], separator: str
) -> set[int]:
    """The rows whose first cell is quoted to keep it from being a comment.

    Quotes do not count if the cell needs them anyway, or if a tool has quoted every row.
    """
    if all(line.startswith('"') for line in (lines[number - 1] for number in numbers) if line.strip()):
        return set()
    return {
        index
        for index, number in enumerate(numbers)
        if lines[number - 1].startswith(('"#', '"//'))
        and not {separator, '"', "\n", " "} & set(rows[index][0])
    }


def _separator(lines: list[str], file: AssetFile) -> str:
    """The separator that splits the most rows, and most evenly."""
    rows = (line[:20_000] for line in lines if line.strip() and not line.startswith(("#", "//")))
    sample = list(islice(rows, _LINES_SAMPLED))

    def merit(separator: str) -> float:
        try:
            split = [row for row in csv.reader(sample, delimiter=separator, skipinitialspace=True) if row[1:]]
        except csv.Error:
            return 0
        if not split or (separator == "|" and 2 * len(split) <= len(sample)):  # It also separates lists.
            return 0
        [(width, count)] = Counter(map(len, split)).most_common(1)
        header = "".join(next(row for row in split if len(row) == width))
        return (len(split) + count) / (2 if any(other in header for other in _SEPARATORS) else 1)

    return max(("\t" if file.suffix.lower() == ".tsv" else "") + _SEPARATORS, key=merit)


def _first_lines(lines: list[str], separator: str, file: AssetFile) -> list[int]:
    """Each row's first line. A row of several lines is checked for an unclosed quote."""
    reader, numbers, start = csv.reader(lines, delimiter=separator, skipinitialspace=True), [], 0
    for _ in reader:
        if reader.line_num > start + 1:
            spanned = [line.replace(" ", "") for line in lines[start : reader.line_num]]
            try:
                list(csv.reader(spanned, delimiter=separator, strict=True))
            except csv.Error:
                remedy = 'Close it, and write a quote inside a quoted text as "".'
                raise AssetError("A quote is never closed", remedy, path=file, line=start + 1) from None
        numbers.append(start + 1)
        start = reader.line_num
    return numbers

"""Splits a .po file into its entries. A mistake affects only the entry that holds it."""

import re
from dataclasses import dataclass, field

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.core.kinds import comma_list
from coir.core.reading.files import NOT_UTF8

_LINE = re.compile(r'(?:(msgctxt|msgid|msgid_plural|msgstr(?:\[\d\])?)\s*)?"((?:[^"\\]++|\\.)*+)"')
_KEYWORD = re.compile(r"(msgctxt|msgid_plural|msgid|msgstr(?:\[\d\])?)(?!\w)")
_BYTE = r"\\(?:[0-3][0-7]{2}|[0-7]{1,2}|x[\da-fA-F]{1,2})"
_ESCAPE = re.compile(rf"((?:{_BYTE})+)|\\(.)")
_ESCAPES = dict(zip('abfnrtv\\"', '\a\b\f\n\r\t\v\\"', strict=True))
_UNDECODED = re.compile("[\udc80-\udcff]")
_CUT_SHORT = (
    "The file ends in the middle of an entry, and may be cut short",
    "Restore it, or finish the entry.",
)
_ORDER = "Write msgid and msgstr, or else msgid, msgid_plural, msgstr[0], msgstr[1]..."


@dataclass(slots=True)
class PoEntry:
    line: int
    is_fuzzy: bool
    parts: dict[str, list[str]] = field(default_factory=dict)
    """By keyword, the text on each of its lines."""
    last: str = ""
    """The latest keyword."""
    mistake: AssetError | None = None
    has_valid_key: bool = True
    """False if the mistake is in its msgctxt or msgid."""

    def text(self, keyword: str) -> str:
        return "".join(self.parts.get(keyword, ()))

    @property
    def is_translated(self) -> bool:
        return self.last.startswith("msgstr")


def read_entries(text: str, file: AssetFile) -> tuple[list[PoEntry], AssetError | None]:
    """The entries that are not obsolete, and an error if the file seems cut short.

    `text` has a surrogate for each byte that is not UTF-8. Those in comments and the header do no harm.
    """
    entries: list[PoEntry] = []
    entry, is_fuzzy, lines = None, False, text.rstrip().split("\n")
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line.startswith("#"):
            if line.startswith("#,"):
                is_fuzzy |= "fuzzy" in comma_list(line[2:])
            elif line.startswith("#~") and not line.startswith("#~|"):
                is_fuzzy = False
            continue
        whole = _LINE.fullmatch(line)
        named = whole or _KEYWORD.match(line)
        keyword = (named and named[1]) or ""
        if entry is None or _begins_entry(keyword, entry):
            entries.append(entry := PoEntry(number, is_fuzzy))
            is_fuzzy = False
        if _UNDECODED.search(line) and not _is_in_header(keyword, entry):
            _mark_bad(entry, keyword, AssetError(*NOT_UTF8, path=file, line=number))
        elif not whole:
            remedy = 'Write a keyword and a text in straight quotes, as in msgstr "Say \\"hi\\"".'
            _mark_bad(
                entry, keyword, AssetError(f"{line[:40]!r} is not a .po line", remedy, path=file, line=number)
            )
        elif not _may_follow(keyword, entry.last):
            cause = f"{keyword or 'A text'} is out of place" + (f" after {entry.last}" if entry.last else "")
            _mark_bad(entry, keyword, AssetError(cause, _ORDER, path=file, line=number))
        entry.last = keyword or entry.last
        entry.parts.setdefault(entry.last, []).append(_unescaped(whole[2]) if whole else "")
    is_cut = lines[-1].startswith(("#:", "#,", "#.", "#|")) or (entry and _is_unfinished(entry, text))
    for each in entries:
        if not (each.is_translated or each.mistake):
            each.mistake = AssetError("The entry has no msgstr", _ORDER, path=file, line=each.line)
    if not is_cut:
        return entries, None
    cut = AssetError(*_CUT_SHORT, path=file, line=len(lines))
    if entry and _is_unfinished(entry, text):
        cut = entries.pop().mistake or cut
    return entries, cut


def _begins_entry(keyword: str, entry: PoEntry) -> bool:
    if keyword == "msgid":
        return entry.last != "msgctxt"
    return keyword == "msgctxt" or (keyword in ("msgstr", "msgid_plural") and entry.is_translated)


def _is_in_header(keyword: str, entry: PoEntry) -> bool:
    return (keyword or entry.last) == "msgstr" and entry.parts.get("msgid") == [""]


def _mark_bad(entry: PoEntry, keyword: str, mistake: AssetError) -> None:
    """Records a mistake. A stray line after a whole entry counts too: it may be the translation's rest."""
    entry.mistake = entry.mistake or mistake
    if (keyword or entry.last) in ("", "msgctxt", "msgid") or "msgid" not in entry.parts:
        entry.has_valid_key = False


def _may_follow(keyword: str, previous: str) -> bool:
    if keyword in ("msgctxt", "msgid"):
        return True
    if keyword in ("msgid_plural", "msgstr"):
        return previous == "msgid"
    if keyword:
        return previous == "msgid_plural" or (previous.startswith("msgstr[") and previous < keyword)
    return bool(previous)


def _is_unfinished(last: PoEntry, text: str) -> bool:
    """Whether the last entry is cut short.

    Tools wrap a long translation after a space or a line break, so one that ends there is probably
    incomplete.
    """
    if not last.is_translated or (last.mistake and not text.endswith(("\n", '"'))):
        return True
    source, pieces = last.text("msgid"), last.parts[last.last]
    ending = pieces[-1][-1:]
    return bool(source) and len(pieces) > 1 and ending in (" ", "\n") and not source[-1].isspace()


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(_character, text) if "\\" in text else text


def _character(found: re.Match[str]) -> str:
    """An unknown escape stays as it is written. Octal and hexadecimal ones give bytes of UTF-8."""
    if not found[1]:
        return _ESCAPES.get(found[2], found[0])
    codes = found[1].split("\\")[1:]
    data = bytes(int(code[1:], 16) if code[0] == "x" else int(code, 8) for code in codes)
    try:
        return data.decode()
    except UnicodeDecodeError:
        return found[0]

"""Spoils a file at random, the same way for the same seed: its bytes, its words, or its tree."""

import copy
import json
import plistlib
import re
import zipfile
from io import BytesIO

import msgspec
from lxml import etree

NUMBERS = [
    0,
    1,
    -1,
    2,
    7,
    255,
    4096,
    65536,
    10**6,
    -(10**6),
    2**31,
    2**32 - 1,
    2**63 - 1,
    -(2**63),
    2**64 - 1,
]
NUMBERS += [
    0.5,
    -0.0,
    1e-9,
    1e-40,
    5e-324,
    1e9,
    1e15,
    -1e15,
    1e18,
    3e38,
    1e308,
    -1e308,
    float("inf"),
    float("nan"),
]
NUMERALS = [
    *map(str, NUMBERS),
    "-inf",
    "1e999",
    "9" * 400,
    "9" * 5000,
    "0x10",
    "1_0",
    "1,5",
    "٣",
    "²",
    "1e9%",
]
WORDS = [
    "",
    " ",
    "true",
    "auto",
    "none",
    "é",
    "שלום",
    "😀",
    "\u202e",
    "e" + "\u0301" * 999,
    "a b" * 3000,
    "x" * 9000,
]
WORDS += [
    ".",
    "..",
    "/",
    "../x",
    "*",
    "#",
    "a#",
    "%s",
    "{",
    "}",
    "{}",
    "{0}",
    "{a.b}",
    "{player}",
    "$",
    "$x",
    "[",
]
NOT_XML = ["\0", "a\0b", "\ud800", "\n", "\x1b[2J", "\ufeff", "\\", '"', "'", "(", ")"]
PLAIN = [None, True, [], {}, [[]], [None], {"": {}}, b"\xff"]
_NUMERAL = re.compile(r"-?\d+(?:\.\d+)?")
_TOKEN = re.compile(r"\w+|\s+|.", re.DOTALL)


class Mutator:
    """`attributes(element)` gives names that an XML element could have, beside those that it has."""

    def __init__(self, random, attributes=lambda element: ()):
        self.random, self.pick, self._attributes = random, random.choice, attributes

    def file(self, data):
        """Mostly keeps the file well formed, since such a one gets furthest."""
        for _ in range(self.pick([1, 1, 1, 2, 3])):
            ways = [self._zipped, self._plist, self._xml, self._json, self._utf8]
            for way in self.pick([ways] * 6 + [[self._utf8], []]):
                try:
                    data = way(data)
                    break
                except Exception:  # It is not of that form, or the form cannot hold the change.
                    continue
            else:
                data = self.binary(data)
        return data

    def binary(self, data):
        start = self.random.randrange(min(len(data), self.pick([64, len(data)])) + 1)
        size = self.pick([1, 1, 2, 4, 4, 8, 64])
        edge = self.pick([0, 1, 256**size - 1, 256**size // 2 - 1, 256**size // 2])
        middles = [self.random.randbytes(size), b"", data[start : start + size] * self.pick([2, 1000])]
        middles += [edge.to_bytes(size, "little"), edge.to_bytes(size, "big")] * 2
        return (
            data[:start] + self.pick(middles) + (data[start + size :] if self.random.random() < 0.9 else b"")
        )

    def text(self, text, words=WORDS + NOT_XML):
        if (numerals := list(_NUMERAL.finditer(text))) and self.random.random() < 0.5:
            start, end = self.pick(numerals).span()
            return text[:start] + self.pick(NUMERALS) + text[end:]
        parts = self.pick([_TOKEN.findall(text), text.splitlines(keepends=True)]) or [""]
        start = self.random.randrange(len(parts))
        span = slice(start, start + self.pick([1, 1, 2, 3, 5]))
        repeated = self._repeated(parts[span], len("".join(parts[span])))
        parts[span] = self.pick([[], repeated, [self.pick(parts)], [self.pick(words)], [self.pick(NUMERALS)]])
        return "".join(parts)

    def plain(self, root):
        """Data as JSON, a plist or MessagePack holds it."""
        holder = [root]
        places = list(_places(holder))
        parent, key = self.pick(places[1:] or places)
        old, (other, other_key) = parent[key], self.pick(places)
        choices = [self.pick(NUMBERS), self.pick(PLAIN + WORDS + NOT_XML), copy.deepcopy(other[other_key])]
        if isinstance(old, str):
            choices += [self.text(old)] * 4
        elif isinstance(old, bytes):
            choices += [self.message(old)] * 4
        elif isinstance(old, list):
            choices += [self._repeated(old, len(repr(old)))] * 2
        elif isinstance(old, int | float):
            choices += [self.pick(NUMBERS)] * 6
        parent[key] = self.pick(choices)
        if (chance := self.random.random()) < 0.1 and parent is not holder:
            del parent[key]
        elif chance < 0.15:
            for _ in range(self.pick([1, 70, 400])):
                parent[key] = [parent[key]]
        return holder[0]

    def message(self, data):
        """MessagePack."""
        try:
            return msgspec.msgpack.encode(self.plain(msgspec.msgpack.decode(data)))
        except Exception:
            return self.binary(data)

    def _repeated(self, parts, size):
        return parts * min(self.pick([2, 2, 30, 600]), 100_000 // (size + 1) + 2)

    def _utf8(self, data):
        if b"\0" in data:
            raise ValueError("binary")
        return self.text(data.decode()).encode("utf-8", "surrogatepass")

    def _json(self, data):
        return json.dumps(self.plain(json.loads(data))).encode()

    def _plist(self, data):
        if b"<plist" not in data[:300] and not data.startswith(b"bplist"):
            raise ValueError("no plist")
        form = self.pick([plistlib.FMT_XML, plistlib.FMT_BINARY])
        return plistlib.dumps(self.plain(plistlib.loads(data, fmt=None)), fmt=form)

    def _zipped(self, data):
        with zipfile.ZipFile(BytesIO(data)) as old, zipfile.ZipFile(result := BytesIO(), "w") as new:
            chosen = self.pick(old.namelist())
            for name in old.namelist():
                new.writestr(
                    zipfile.ZipInfo(name), self.file(old.read(name)) if name == chosen else old.read(name)
                )
        return result.getvalue()

    def _xml(self, data):
        root = etree.fromstring(data, etree.XMLParser(remove_comments=True, resolve_entities=False))
        elements = list(root.iter("*"))
        element, other = self.pick(elements), self.pick(elements)
        self.pick([self._change_value] * 2 + [self._change_shape])(element, other)
        return etree.tostring(root)

    def _change_value(self, element, other):
        name = self.pick(
            self.pick([element.keys(), list(self._attributes(element))]) or [*element.keys(), ""]
        )
        old = element.get(name, "") if name else element.text or ""
        numeral, borrowed = self.pick(NUMERALS), self.pick([*other.values(), other.text or ""])
        values = [numeral, numeral, f"{numeral} {self.pick(NUMERALS)}", self.pick(WORDS), borrowed]
        value = self.pick(values + [self.text(old, WORDS)] * 3 * bool(old))
        if name:
            element.set(name, value)
        else:
            element.text = value

    def _change_shape(self, element, other):
        parent, size = element.getparent(), len(etree.tostring(element))
        match self.random.randrange(6):
            case 0:
                parent.remove(element)
            case 1:
                element.attrib.pop(self.pick(element.keys()))
            case 2:
                element.tag = other.tag
            case 3:
                element.append(copy.deepcopy(other))
            case 4:
                parent.extend(map(copy.deepcopy, self._repeated([element], size)))
            case 5:
                for _ in range(self.pick([1, 20, 60, 250, 1000])):
                    wrapper = etree.Element(parent.tag if parent.getparent() is not None else element.tag)
                    element.addprevious(wrapper)
                    wrapper.append(element)


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])

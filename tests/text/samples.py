"""Text for properties: pieces of many scripts, and the characters that trouble them."""

from hypothesis import strategies as st

FAMILY = "👨\u200d👩\u200d👧"
PIECES = [
    *"aWi1.,(-) \n\t\0",
    *("office", "AV", "  ", "\r\n", "e\u0301", "\u0301", "\u200d", "\u200b", "\xa0", "\xad", "\ud800"),
    *("漢字", "。", "「", "한글", "שלום", "مرحبا", "لا", "\u0600", "\u202e", "\u2067", "\u2069", "क्षि"),
    *(FAMILY, "🇯🇵", "🇯"),
]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)

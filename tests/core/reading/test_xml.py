import pytest

from coir.core.errors import ConfigError
from coir.core.reading.xml import MAX_BYTES, read_xml


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file.xml"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_blank_lines_before_the_declaration_keep_line_numbers_true(path, encoding):
    path.write_bytes('\r\n\r\n <?xml version="1.0"?>\r\n<a>é</a>'.encode(encoding))
    root = read_xml(path)
    assert (root.text, root.sourceline) == ("é", 4)


@pytest.mark.parametrize(
    ("data", "line", "words"),
    [
        (b"", 1, "empty"),
        (b"<a>\n<b>\n</a>", 3, "mismatch"),
        ("<a>\ncafé</a>".encode("cp1252"), 2, "UTF-8"),
        (b'<!DOCTYPE a [<!ENTITY e "text">]>\n<a>&e;</a>', 2, "not expanded"),
        (b"<a>" * 300 + b"</a>" * 300, 1, "depth"),
    ],
    ids=["empty", "unclosed", "encoding", "entity", "deep"],
)
def test_a_bad_file_gives_its_line_and_cause(path, data, line, words):
    path.write_bytes(data)
    with pytest.raises(ConfigError, match=words) as caught:
        read_xml(path)
    assert (caught.value.path, caught.value.line) == (path, line)


def test_a_missing_or_huge_file_is_refused(path):
    with pytest.raises(ConfigError, match="cannot be read"):
        read_xml(path)
    path.write_bytes(b" " * (MAX_BYTES + 1))
    with pytest.raises(ConfigError, match="larger than"):
        read_xml(path)

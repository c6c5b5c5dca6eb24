"""The one XML parser set-up: no entities, no network, limits on."""

import re

from lxml import etree

from coir.core.asset_file import AssetFile
from coir.core.errors import CoirError, ConfigError
from coir.core.reading.files import read_bytes

Element = etree._Element

MAX_BYTES = 16 * 1024 * 1024

_LATE_DECLARATION = re.compile(rb"\A(\xef\xbb\xbf|)(\s+)(<\?xml\s[^>]*>)")


def read_xml(file: AssetFile, refusal: type[CoirError] = ConfigError) -> Element:
    """The file's root element, without comments. Errors are of type `refusal`, with file and line."""
    data = read_bytes(file, MAX_BYTES, refusal)
    if not data.strip():
        raise refusal("The file is empty", "Fill it in, or delete it.", path=file, line=1)
    # XML allows nothing before its declaration. Blank lines move behind it, which keeps every line number.
    data = _LATE_DECLARATION.sub(rb"\1\3\2", data)
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        first = next(iter(parser.error_log.filter_from_errors()), None)
        cause, line = (first.message.strip(), first.line) if first else (error.msg, error.lineno)
        remedy = "Mend the XML there, and save it as UTF-8."
        raise refusal(cause, remedy, path=file, line=max(line or 1, 1)) from None
    for entity in root.iter(etree.Entity):
        cause = f"Entities such as {entity.text} are not expanded"
        raise refusal(cause, "Write the text itself.", path=file, line=entity.sourceline)
    return root


def local_name(name: object) -> str:
    """A tag or an attribute's name, without its namespace."""
    return str(name).rpartition("}")[2]

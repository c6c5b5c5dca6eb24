"""Makes a sheet from records: dictionaries of values by name."""

from collections.abc import Sequence

from coir.core.asset_file import AssetFile
from coir.formats.tables.sheet import Cell, Sheet, check_size, folded


def of_records(
    file: AssetFile, name: str, records: list[dict[str, Cell]], numbers: Sequence[int], *, has_lines: bool
) -> Sheet:
    """Spellings of one name, such as "Price" and "price", share a column, unless one record has both."""
    groups = {key: folded(key) or key for key in dict.fromkeys(key for record in records for key in record)}
    if len(set(groups.values())) < len(groups):
        for record in records:
            first: dict[str, str] = {}
            for key in record:
                if first.setdefault(groups[key], key) != key:
                    groups[key] = f" {key}"  # No folded name has a space.
    header: dict[str, tuple[int, str]] = {}
    positions = {key: header.setdefault(group, (len(header), key))[0] for key, group in groups.items()}
    check_size(len(records), len(header), file)
    rows: list[list[Cell]] = [[key for _, key in header.values()]]
    for record in records:
        rows.append(row := [""] * len(header))
        for key, value in record.items():
            if value is not None:
                row[positions[key]] = value
    return Sheet(file, name, rows, [0, *numbers], has_named_cells=True, has_lines=has_lines)

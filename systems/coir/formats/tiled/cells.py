"""A tile layer's data in any encoding, cut into square chunks."""

import base64
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coir.formats.tiled.element import MAX_NUMBER, TiledElement

Cell = tuple[int, int]
"""Column and row, from the top left, as Tiled shows them."""
Chunks = dict[Cell, NDArray[np.uint32]]
"""Square arrays of global tile ids with flip bits, by (column, row) // CHUNK. Empty ones are left out."""

CHUNK = 16
MAX_CELLS = 1 << 26
"""The limit for all the layers of one map together."""
_CHUNKS_AT_ONCE = 1024


class CellReader:
    """Counts the cells of one map, and refuses before it decodes more than the limit."""

    def __init__(self) -> None:
        self._left = MAX_CELLS

    def read(self, layer: TiledElement) -> Chunks:
        """Decodes a layer. The arrays are read-only, since every user of the map shares them."""
        chunks: Chunks = {}
        for part, column, row in _parts(layer):
            width, height = part.whole("width"), part.whole("height")
            left, top = column % CHUNK, row % CHUNK
            across, down = -(-(left + width) // CHUNK), -(-(top + height) // CHUNK)
            self._left -= across * down * CHUNK**2
            if self._left < 0:
                cause = f"is {width:,} by {height:,}, which takes the map past {MAX_CELLS:,} cells"
                raise part.past_limit(
                    cause, "Split the map, or make it infinite so that empty parts take no room."
                )
            padded = np.zeros((down * CHUNK, across * CHUNK), np.uint32)
            padded[top : top + height, left : left + width] = _decoded(layer, part, width, height)
            squares = padded.reshape(down, CHUNK, across, CHUNK).swapaxes(1, 2)
            rows, columns = np.nonzero(squares.any(axis=(2, 3)))
            keys = zip((columns + column // CHUNK).tolist(), (rows + row // CHUNK).tolist(), strict=True)
            for key, square in zip(keys, squares[rows, columns], strict=True):
                chunks[key] = np.where(square, square, chunks[key]) if key in chunks else square
        for square in chunks.values():
            square.flags.writeable = False
        return chunks


def distinct_gids(layers: Iterable[Chunks]) -> set[int]:
    """The global ids that occur in any cell, with their flip bits."""
    found: set[int] = set()
    for chunks in layers:
        squares = list(chunks.values())
        for start in range(0, len(squares), _CHUNKS_AT_ONCE):
            gids = np.sort(squares[start : start + _CHUNKS_AT_ONCE], axis=None)
            found.update(gids[np.append(True, gids[1:] != gids[:-1])].tolist())
    return found - {0}


def _parts(layer: TiledElement) -> Iterator[tuple[TiledElement, int, int]]:
    def place(part: TiledElement) -> Cell:
        return part.whole("x", 0, -MAX_NUMBER), part.whole("y", 0, -MAX_NUMBER)

    column, row = place(layer)
    data = layer.values.get("data")
    if data.strip() if isinstance(data, str) else data:
        yield layer, column, row
    for chunk in layer.children("chunks", "chunk"):
        across, down = place(chunk)
        yield chunk, column + across, row + down


def _decoded(layer: TiledElement, part: TiledElement, width: int, height: int) -> NDArray[Any]:
    data, count = part.values.get("data", []), width * height
    encoding = layer.choice("encoding", "csv", "base64")
    try:
        if encoding == "base64" and isinstance(data, str):
            gids = np.frombuffer(_unpacked(layer, base64.b64decode(data), 4 * (count + 1)), "<u4")
        else:
            gids = np.fromstring(data, np.int64, sep=",") if isinstance(data, str) else np.array(data)
            is_numbers = gids.ndim == 1 and gids.dtype.kind in "if"
            if not is_numbers or (gids.clip(0, 2**32 - 1).round() != gids).any():
                raise ValueError("a tile id is not a whole number of 32 bits")
    except (ValueError, DeprecationWarning, zlib.error) as error:
        raise part.error(f"has damaged {encoding} data ({error})") from None
    if len(gids) != count:
        found = f"more than {count:,}" if len(gids) > count else f"{len(gids):,}"
        raise part.error(f"is {width} by {height}, but has {found} tiles")
    return gids.reshape(height, width)


def _unpacked(layer: TiledElement, data: bytes, most: int) -> bytes:
    match layer.choice("compression", "", "zlib", "gzip", "zstd"):
        case "":
            return data
        case "zstd":
            import zstandard

            try:
                return zstandard.ZstdDecompressor().stream_reader(data).read(most)
            except zstandard.ZstdError as error:
                raise ValueError(error) from None
        case _:
            return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, most)  # 32: either header.

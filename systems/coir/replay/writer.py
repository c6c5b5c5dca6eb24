"""Masks each record as it is written, and at the end again for the secrets that were learnt too late."""

import re
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from pathlib import Path

from msgspec.msgpack import encode

from coir.core.errors import RecordingError
from coir.platform.keys import MODIFIERS
from coir.replay.base import FROM_THE_WINDOW
from coir.replay.passwords import TYPES_NOTHING
from coir.replay.secrets import PLACEHOLDER, Secrets
from coir.replay.tape import Frame, Start, TapeWriter, decode, read_records


class MaskingWriter:
    def __init__(self, path: Path, secrets: Secrets) -> None:
        self._path, self._secrets = path.resolve(), secrets
        self._tape = TapeWriter(path)
        self._count = 0
        self._typed: list[str] = []
        self._typed_in: list[int] = []
        """Each letter that was typed, and the number of its record."""

    def write(self, record: Start | Frame) -> None:
        for name, fields in record.messages if isinstance(record, Frame) else ():
            if name == "RawText":
                self._typed += fields["text"]
                self._typed_in += [self._count] * len(fields["text"])
        try:
            packed = encode(record)
        except UnicodeEncodeError:
            packed = None
        self._tape.write(self._masked(record) if packed is None or self._secrets.occur_in(packed) else packed)
        self._count += 1
        self._secrets.forget_old()

    def close(self) -> None:
        try:
            self._tape.close()
        finally:
            if self._secrets.any and self._path.is_file():
                self._mask_again()

    def _mask_again(self) -> None:
        typing = self._typing_of_secrets()
        with closing(self._records()) as records:
            if not (typing or any(map(self._secrets.occur_in, records))):
                return
        draft = self._path.with_name(f"{self._path.name}.tmp")
        try:
            with closing(TapeWriter(draft)) as tape:
                for record in self._masked_records(typing):
                    tape.write(record)
            draft.replace(self._path)
        finally:
            draft.unlink(missing_ok=True)

    def _records(self) -> Generator[bytes]:
        with suppress(RecordingError):  # Ctrl-C may have come in the middle of the last.
            yield from read_records(self._path)

    def _typing_of_secrets(self) -> set[int]:
        """The records in which a secret was typed into something other than a password field."""
        typed, numbers = "".join(self._typed), set[int]()
        for secret in self._secrets.texts:
            for found in re.finditer(re.escape(secret), typed) if secret.strip(PLACEHOLDER) else ():
                numbers.update(range(self._typed_in[found.start()], self._typed_in[found.end() - 1] + 1))
        return numbers

    def _masked_records(self, typing: set[int]) -> Iterator[bytes]:
        hidden: set[str] = set()
        for number, record in enumerate(self._records()):
            if number in typing or hidden:
                frame = decode(record, Frame, self._path)
                _hide_typing(frame, hidden, all_of_it=number in typing)
                yield self._masked(frame)
            elif self._secrets.occur_in(record):
                yield self._masked(
                    decode(record, Frame, self._path) if number else decode(record, Start, self._path)
                )
            else:
                yield record

    def _masked(self, record: Start | Frame) -> bytes:
        """Masks values only, so a password such as "escape" leaves the names of keys and fields whole."""
        masked = self._secrets.masked
        if isinstance(record, Start):
            record.saves = masked(record.saves)
            record.variables = {key: (masked(value), of) for key, (value, of) in record.variables.items()}
            return encode(record)
        for name, fields in record.messages:
            if name == "RawText" or name not in FROM_THE_WINDOW:
                fields.update({field: masked(value) for field, value in fields.items()})
        record.answers = {question: masked(answers) for question, answers in record.answers.items()}
        return encode(record)


def _hide_typing(frame: Frame, hidden: set[str], *, all_of_it: bool) -> None:
    """`hidden` holds the keys whose press was hidden, until their release is too."""
    if all_of_it:
        frame.checksum = None
    for name, fields in frame.messages:
        if name == "RawText" and all_of_it:
            fields["text"] = PLACEHOLDER * len(fields["text"])
        elif name == "RawKey" and (key := fields["key"]) not in MODIFIERS:
            if fields["down"] and all_of_it and not TYPES_NOTHING.fullmatch(key):
                hidden.add(key)
            if key in hidden:
                fields["key"] = PLACEHOLDER
            if not fields["down"]:
                hidden.discard(key)

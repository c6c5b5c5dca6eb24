"""Masks each record as it is written, and the earlier ones again when a secret is learnt late."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from time import monotonic, thread_time
from typing import IO

from msgspec.msgpack import encode

from coir.core.errors import RecordingError
from coir.logger.masking import MIN_SECRET
from coir.platform.keys import MODIFIERS
from coir.replay.inbox import FROM_THE_WINDOW
from coir.replay.recording_file import FrameRecord, RecordWriter, Start, decode, holds_any, records_in
from coir.replay.redaction import TYPES_NOTHING
from coir.replay.secrets import PLACEHOLDER, Secret, Secrets, forms_of

SHARE_OF_TIME = 1 / 20
"""The largest share of the time spent on masking earlier records, when new secrets keep coming."""
FREE_SECONDS = 0.25
"""The time that such masking may take in one burst, before that limit applies."""


class MaskingWriter:
    def __init__(self, path: Path, secrets: Secrets) -> None:
        self._path, self._secrets = path.resolve(), secrets
        self._file = RecordWriter(path)
        self._count = 0
        self._late: list[Secret] = []
        self._copy: IO[bytes] | None = None
        """A copy of the file, kept until a rewrite is complete."""
        self._busy_until = 0.0
        self._hidden: set[str] = set()
        """Keys whose press was masked by a rewrite, and whose release has still to be masked."""
        self._typed: list[str] = []
        self._typed_in: list[int] = []
        """Each letter that was typed, and the number of its record."""

    def write(self, record: Start | FrameRecord, *, typing: bool = False) -> None:
        """Masks and appends a record. While `typing`, the partial password is not sought in earlier ones."""
        if self._copy:  # Ctrl-C interrupted a rewrite.
            self._rewrite(self._records_that_type(self._late))
        if self._hidden and isinstance(record, FrameRecord):
            _hide_typing(record, self._hidden, all_of_it=False)
        for name, fields in record.messages if isinstance(record, FrameRecord) else ():
            if name == "RawText":
                self._typed += fields["text"]
                self._typed_in += [self._count] * len(fields["text"])
        try:
            packed = encode(record)
        except UnicodeEncodeError:
            packed = None
        self._file.write(self._masked(record) if packed is None or self._secrets.occur_in(packed) else packed)
        self._file.flush()
        self._count += 1
        if (now := monotonic()) + FREE_SECONDS / SHARE_OF_TIME >= self._busy_until:
            start = thread_time()
            self._mask_earlier_records(typing=typing)
            self._busy_until = max(self._busy_until, now) + (thread_time() - start) / SHARE_OF_TIME
        self._secrets.forget_old()

    def close(self) -> None:
        try:
            with closing(self._file):
                self._mask_earlier_records(typing=False)
        except OSError:
            if self._late:  # It may hold a secret that cannot be taken out.
                self._path.unlink()
            raise
        finally:
            self._drop_copy()

    def _mask_earlier_records(self, *, typing: bool) -> None:
        """Masks newly learnt secrets in the records already written. If it fails, `close` tries again."""
        self._late += self._secrets.take_new(typing=typing)
        if self._late and self._path.is_file():
            forms = {form for secret in self._late for form, _ in forms_of(secret)}
            if (
                (typed_in := self._records_that_type(self._late))
                or self._copy
                or holds_any(self._path, forms)
            ):
                self._rewrite(typed_in)
        self._late.clear()

    def _rewrite(self, typed_in: set[int]) -> None:
        """Empties the file first, so that a kill during the rewrite leaves it short but with no secret."""
        if self._copy is None:
            self._copy = _temporary_copy(self._path)
        self._copy.seek(0)
        self._file.start_over()
        for record in self._masked_records(records_in(self._copy, self._path), typed_in):
            self._file.write(record)
        self._file.flush()
        self._drop_copy()

    def _drop_copy(self) -> None:
        copy, self._copy = self._copy, None
        if copy:
            copy.close()

    def _records_that_type(self, secrets: list[Secret]) -> set[int]:
        """The numbers of the records in which a secret was typed outside a password field."""
        typed, numbers = "".join(self._typed), set[int]()
        for secret in secrets:
            if isinstance(secret, str) and len(secret) >= MIN_SECRET and secret.strip(PLACEHOLDER):
                for found in re.finditer(re.escape(secret), typed):
                    numbers.update(range(self._typed_in[found.start()], self._typed_in[found.end() - 1] + 1))
        return numbers

    def _masked_records(self, records: Iterator[bytes], typed_in: set[int]) -> Iterator[bytes]:
        """Masks the records, and drops the checksums from the first secret on: they could reveal it."""
        hidden: set[str] = set()
        exposed = False
        with suppress(RecordingError):  # Ctrl-C may have cut the last record short.
            for number, record in enumerate(records):
                if not (exposed or hidden or number in typed_in or self._secrets.occur_in(record)):
                    yield record
                    continue
                kind: type[FrameRecord | Start] = FrameRecord if number else Start
                decoded = decode(record, kind, self._path)
                if isinstance(decoded, FrameRecord):
                    _hide_typing(decoded, hidden, all_of_it=number in typed_in)
                masked = self._masked(decoded)
                exposed = exposed or masked != record
                if exposed and isinstance(decoded, FrameRecord):
                    decoded.state = None
                    masked = encode(decoded)
                yield masked
        self._hidden |= hidden

    def _masked(self, record: Start | FrameRecord) -> bytes:
        """Masks values only, so a password such as "escape" leaves the names of keys and fields whole."""
        masked = self._secrets.masked
        if isinstance(record, Start):
            record.saves = masked(record.saves)
            record.variables = {key: (masked(value), of) for key, (value, of) in record.variables.items()}
            return encode(record)
        for name, fields in record.messages:
            if name == "RawText" or name not in FROM_THE_WINDOW:
                fields.update({field: masked(value, field) for field, value in fields.items()})
        record.answers = {question: masked(answers, question) for question, answers in record.answers.items()}
        return encode(record)


def _temporary_copy(path: Path) -> IO[bytes]:
    """Copies the file to one that the system deletes when the process ends, even by a crash."""
    with ExitStack() as undo, path.open("rb") as file:
        copy = undo.enter_context(TemporaryFile(dir=path.parent))
        copyfileobj(file, copy)
        undo.pop_all()
    return copy


def _hide_typing(frame: FrameRecord, hidden: set[str], *, all_of_it: bool) -> None:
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

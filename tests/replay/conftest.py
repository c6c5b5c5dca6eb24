import zlib
from contextlib import contextmanager

import pytest

from coir import RecordingEngine, ReplayEngine
from coir.replay.recording_file import FrameRecord, decode, read_records


class RecordingRig:
    """Records a game into one file, and plays it again. Nothing is drawn unless that is asked for."""

    def __init__(self, folder):
        self.file, self.user_dir, self.game = folder / "run.replay", folder / "user", None

    def record(self, **options):
        usual = {"headless": True, "render": False, "size": (640, 480), "user_dir": self.user_dir}
        return RecordingEngine(self.file, self.game, **usual | options)

    def open(self, **options):
        return ReplayEngine(self.file, self.game, **{"headless": True, "render": False} | options)

    @contextmanager
    def replay(self, main=lambda engine: None, **options):
        """Gives the engine after its last frame, and what `main` returned."""
        with self.open(**options) as engine:
            result = main(engine)
            engine.run()
            yield engine, result

    @property
    def frames(self):
        return [decode(record, FrameRecord, self.file) for record in list(read_records(self.file))[1:]]

    def recorded(self, name):
        return [fields for frame in self.frames for kind, fields in frame.messages if kind == name]

    def holds(self, secret):
        """As stored or unpacked, in any usual encoding, or a letter at a time."""
        stored = self.file.read_bytes()
        data = stored + zlib.decompressobj().decompress(stored[10:])
        typed = "".join(fields["text"] for fields in self.recorded("RawText"))
        pressed = "".join(fields["key"] for fields in self.recorded("RawKey") if fields["down"])
        spelt = (secret.encode(encoding) for encoding in ("utf-8", "utf-16-le", "utf-16-be"))
        return any(form in data for form in spelt) or secret in typed or secret.lower() in pressed


@pytest.fixture
def rig(tmp_path):
    return RecordingRig(tmp_path)

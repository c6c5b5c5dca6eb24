"""Feeds each reader spoilt files: every one must load or get a clear refusal, within the caps.

python -m tests.endurance.fuzz --rounds 2000 --corpus FOLDER maps fonts
"""

import argparse
import faulthandler
import os
import resource
import shutil
import signal
import sys
import time
import traceback
import warnings
from collections import Counter
from contextlib import contextmanager, redirect_stderr, suppress
from io import StringIO
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from coir import CoirError
from tests.endurance.mutations import Mutator
from tests.endurance.readers import READERS, Walker, attributes, open_game, write_samples

SECONDS = 10
"""Of processor time, for one file."""
MEMORY = 4 << 30
"""Of address space, for the process."""
LONGEST_REFUSAL = 1500


class TooSlow(BaseException):
    """No reader may take it for a damaged file."""


@contextmanager
def capped():
    def interrupt(*_):
        raise TooSlow

    signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, SECONDS)
    # For a library that hears no signal.
    faulthandler.dump_traceback_later(30 * SECONDS, exit=True, file=sys.__stderr__)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        faulthandler.cancel_dump_traceback_later()


class Bench:
    """One running game, which has to go on after every refusal."""

    def __init__(self, game):
        self._game, self._engine, self._errors = game, None, []

    def errors_from(self, reader, path):
        """Those that were raised, and those that were only logged."""
        engine = self._engine or self._open()
        self._errors = []
        with self._noting(), capped():
            reader.use(engine, path)
        with self._noting(), capped():
            engine.gui.close_all()
            engine.scene.clear()
            engine.gui.data.player.name = "Ann"
            engine.variables["features.shop"] = True
            engine.step(1)
        return self._errors

    def close(self):
        engine, self._engine = self._engine, None
        with suppress(Exception):
            engine.close()

    def _open(self):
        engine = self._engine = open_game(self._game)
        engine.objects.register(Walker)
        engine.faults.record = lambda error, doing: self._errors.append(error)
        return engine

    @contextmanager
    def _noting(self):
        try:
            yield
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            self._errors.append(error)


def complaint(error, reader):
    """What is wrong with a refusal, in words that are the same for the same fault."""
    if not (isinstance(error, CoirError) and reader.may_refuse):
        ours = [f for f in traceback.extract_tb(error.__traceback__) if f"{os.sep}coir{os.sep}" in f.filename]
        place = (
            ""
            if isinstance(error, TooSlow) or not ours
            else f"{Path(ours[-1].filename).name}:{ours[-1].lineno}"
        )
        return f"{type(error).__name__} {place}"
    if isinstance(error.__context__, MemoryError):
        return "a refusal for lack of memory"
    if max(map(len, str(error).splitlines())) > LONGEST_REFUSAL:
        return "a refusal that is too long to read"
    names_file = error.path or "leads out of assets/" in error.cause
    return (
        None if names_file or not reader.names_file else f"a refusal that names no file ({error.cause[:12]})"
    )


def fuzz(name, game, corpus, options):
    """Returns the number of different faults."""
    reader, began = READERS[name], time.process_time()
    own = [path for pattern in reader.samples.split() for path in sorted(game.glob(pattern))]
    theirs = [path for pattern in reader.corpus.split() for path in sorted(corpus.glob(pattern))]
    bench, outcomes, faults = Bench(game), Counter(), set()
    for sample in own:
        for error in bench.errors_from(reader, sample):
            raise error
    for number in range(options.first, options.first + options.rounds):
        random = Random(f"{name} {number}")
        sample = random.choice(random.choice([own, theirs or own]))
        path = sample.with_name(f"case{number}{''.join(sample.suffixes)}")
        path.write_bytes(reader.mutate(Mutator(random, attributes), sample.read_bytes()))
        errors = bench.errors_from(reader, path)
        outcomes["refused" if errors else "loaded"] += 1
        for error in errors:
            if (fault := complaint(error, reader)) and not isinstance(error, CoirError):
                bench.close()
            if fault and fault not in faults:
                faults.add(fault)
                print(f"{name} --first {number}, from {sample.name}: {fault}")
                print(
                    "".join(
                        line[:300].rstrip() + "\n" for line in traceback.format_exception(error, limit=-3)
                    )
                )
                if options.keep:
                    shutil.copy(path, options.keep / f"{name}-{path.name}")
        path.unlink()
    bench.close()
    counts = f"{outcomes['loaded']} loaded, {outcomes['refused']} refused, {len(faults)} faults"
    print(f"{name}: {counts}, {time.process_time() - began:.1f} s")
    return len(faults)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("readers", nargs="*", help=f"Any of: {', '.join(READERS)}.")
    parser.add_argument("--rounds", type=int, default=20, help="Files for each reader.")
    parser.add_argument("--first", type=int, default=0, help="The first file's number, which is its seed.")
    parser.add_argument("--corpus", type=Path, help="A folder of more samples. It is copied first.")
    parser.add_argument("--keep", type=Path, help="A folder for the files that showed a fault.")
    options = parser.parse_args()
    os.environ.update(GALLIUM_NOOP="1", GALLIUM_THREAD="0", MALLOC_ARENA_MAX="2")
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    warnings.simplefilter("error")
    warnings.filterwarnings("ignore", category=UserWarning, module="PIL")  # It tells of tags that it skips.
    sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")
    with TemporaryDirectory() as folder, redirect_stderr(StringIO()):
        game, corpus = Path(folder, "game"), Path(folder, "corpus")
        write_samples(game)
        if options.corpus:
            shutil.copytree(options.corpus, corpus, copy_function=shutil.copyfile)
        return sum(fuzz(name, game, corpus, options) for name in options.readers or READERS) > 0


if __name__ == "__main__":
    sys.exit(main())

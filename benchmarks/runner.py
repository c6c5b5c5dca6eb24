"""Starts one process for each measurement, and gathers the results."""

import json
import os
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median_low
from tempfile import TemporaryDirectory

from PIL import Image

from benchmarks.contenders import ROOT, Contender
from benchmarks.rows import Row
from benchmarks.worker import RESULT_FILE, Job, Measurement
from benchmarks.workload import PICTURE_FILE

NULL, SOFTWARE = DRIVERS = "null", "software"
SAMPLING_SECONDS = {NULL: 0.5, SOFTWARE: 0.2}
TIME_LIMIT = 600
_NOT_INHERITED = ("DISPLAY", "PYTHONDONTWRITEBYTECODE")


class Runner:
    def __init__(self, drivers: Sequence[str], pictures: Path | None = None) -> None:
        self.drivers = drivers
        self.lines: dict[str, dict[str, dict[Contender, Measurement]]] = {
            driver: defaultdict(dict) for driver in DRIVERS
        }
        """By driver, row name and contender. What uses no OpenGL is measured once, and stands under both."""
        self.failures: dict[tuple[str, Contender], str] = {}
        self._pictures = pictures
        self._done: dict[tuple[str, int], dict[str, Measurement]] = {}
        """By workload and size, since several rows can share a peer's figure."""

    def run_all(self, entries: Sequence[tuple[Row, Contender]], jobs: int, *, quick: bool = False) -> None:
        """A `quick` measurement draws nothing in software, so a picture goes unchecked."""
        refusals = {who: _install(who) for who in dict.fromkeys(who for _, who in entries)}
        self.failures |= {(row.name, who): why for row, who in entries if (why := refusals[who])}
        entries = [(row, who) for row, who in entries if not refusals[who]]
        distinct = {(row.workload_of(who), row.size): (row, who) for row, who in reversed(entries)}
        with ThreadPoolExecutor(jobs) as pool:
            list(pool.map(lambda entry: self.run(*entry, quick=quick), reversed(distinct.values())))
        for row, who in entries:  # Those that share a figure take it.
            if (row.name, who) not in self.failures:
                self.run(row, who, quick=quick)

    def run(self, row: Row, contender: Contender, *, quick: bool = False) -> None:
        """A contender that fails, or fails its check, gets no figure in this row."""
        job = row.workload_of(contender), row.size
        try:
            measured = self._done[job] = self._done.get(job) or self._by_driver(row, contender, quick)
        except subprocess.CalledProcessError as error:
            self.failures[row.name, contender] = _complaint(error)
        except subprocess.TimeoutExpired:
            self.failures[row.name, contender] = f"not finished after {TIME_LIMIT} s"
        else:
            for driver, measurement in measured.items():
                self.lines[driver][row.name][contender] = measurement

    def _by_driver(self, row: Row, contender: Contender, quick: bool) -> dict[str, Measurement]:
        began = time.monotonic()
        if not (row.suite.draws and contender.uses_gl):
            measured = dict.fromkeys(DRIVERS, self._median(row, contender, SOFTWARE))
        elif quick:
            measured = {NULL: self._median(row, contender, NULL)}
        else:
            # This one also gives the picture.
            budget = SAMPLING_SECONDS[SOFTWARE] if SOFTWARE in self.drivers else 0
            drawn = self._measure(row, contender, SOFTWARE, budget)
            measured = {
                driver: drawn if driver == SOFTWARE else self._median(row, contender, NULL)
                for driver in self.drivers
            }
        sys.stderr.write(f"{row.name}: {contender.name}, {time.monotonic() - began:.0f} s\n")
        return measured

    def _median(self, row: Row, contender: Contender, driver: str) -> Measurement:
        runs = [self._measure(row, contender, driver, SAMPLING_SECONDS[NULL]) for _ in range(row.processes)]
        return Measurement(*map(median_low, zip(*runs, strict=True)))

    def _measure(self, row: Row, contender: Contender, driver: str, budget: float) -> Measurement:
        with TemporaryDirectory(prefix="coir-benchmark-") as folder:
            job = Job(row.workload_of(contender), row.size, folder, budget, check=driver == SOFTWARE)
            try:
                subprocess.run(
                    [contender.python(), "-X", "faulthandler", "-m", "benchmarks.worker", json.dumps(job)],
                    cwd=ROOT,
                    env=_environment(driver),
                    timeout=TIME_LIMIT,
                    check=True,
                    capture_output=True,
                    text=True,
                )
            finally:
                self._keep_picture(Path(folder, PICTURE_FILE), f"{row.name}-{contender.name}.png")
            return Measurement(*json.loads(Path(folder, RESULT_FILE).read_text()))

    def _keep_picture(self, picture: Path, name: str) -> None:
        if self._pictures and picture.exists():
            self._pictures.mkdir(parents=True, exist_ok=True)
            with Image.open(picture) as image:
                image.save(self._pictures / name)


def _install(contender: Contender) -> str | None:
    """Why it cannot be installed, if it cannot."""
    try:
        contender.python()
    except (subprocess.CalledProcessError, OSError) as error:
        return f"It cannot be installed. {_complaint(error)}"
    return None


def _complaint(error: Exception) -> str:
    return (getattr(error, "stderr", None) or str(error)).strip()


def _environment(driver: str) -> dict[str, str]:
    """Offscreen on Mesa, which rasterises on the main thread so that the clock sees it."""
    inherited = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}
    return inherited | {
        "LIBGL_ALWAYS_SOFTWARE": "1",
        "LP_NUM_THREADS": "0",
        "GALLIUM_NOOP": "1" if driver == NULL else "0",
        "GALLIUM_THREAD": "0",  # The null driver crashes in buffer uploads when it has a thread of its own.
        "PYTHONPYCACHEPREFIX": str(ROOT / ".venvs" / "bytecode"),  # So that nobody compiles at each start.
        "SDL_VIDEODRIVER": "dummy",
    }

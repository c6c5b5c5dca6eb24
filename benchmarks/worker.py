"""One measurement, in a process of its own: `python -m benchmarks.worker JOB`, with the job as JSON."""

import json
import re
import sys
from contextlib import closing
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

RESULT_FILE = "result.json"


class Job(NamedTuple):
    workload: str
    """As `module:Class`."""
    size: int
    folder: str
    budget: float
    check: bool


class Measurement(NamedTuple):
    seconds: float
    peak_bytes: int


def perform(job: Job) -> Measurement:
    with closing(resolve_name(job.workload)(job.size, Path(job.folder))) as workload:
        measurement = Measurement(workload.measure(job.budget), _peak_bytes())
        if job.check:
            workload.check()
    return measurement


def _peak_bytes() -> int:
    # getrusage would start from the peak of the parent process.
    [kibibytes] = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(kibibytes) * 1024


if __name__ == "__main__":
    job = Job(*json.loads(sys.argv[1]))
    Path(job.folder, RESULT_FILE).write_text(json.dumps(perform(job)))

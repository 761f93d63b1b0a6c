"""Runs one job: `python -m moodtrace.steps input:NAME=FILE ... output:NAME=FILE ...`."""

import gc
import json
import os
import resource
import sys
import time
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path


def _cost(seconds: float) -> str:
    usage = resource.getrusage(resource.RUSAGE_SELF)
    peak_mb = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    cpu = usage.ru_utime + usage.ru_stime
    return f"Done in {seconds:.1f} s; with imports, {cpu:.2f} CPU s and at most {peak_mb} MB."


def main(arguments: list[str]) -> int:
    # Collecting garbage while the libraries load costs a fifth of a short job.
    gc.disable()
    from moodtrace.disk import require_room
    from moodtrace.errors import NO_ROOM, InputError, explained
    from moodtrace.steps.job import Job

    files: dict[str, list[Path]] = {}
    for name, _, path in (argument.partition("=") for argument in arguments):
        files.setdefault(name, []).append(Path(path))
    spec = files["input:spec"][0].read_bytes()
    job = Job(json.loads(spec), files)
    step = import_module(f"moodtrace.steps.{job.settings['step']}")
    gc.freeze()
    gc.enable()
    started = time.monotonic()
    try:
        job.output("log").write_text("")
        step.run(job)
        if job.input("spec").read_bytes() != spec:
            raise InputError("The config or the data changed while this job ran. Run again.")
        job.log([_cost(time.monotonic() - started)])
        require_room(job.output("log").parent)
    except Exception as error:
        is_full = isinstance(error, OSError) and error.errno in NO_ROOM
        if not (is_full or isinstance(error, InputError)):
            job.log([traceback.format_exc()])
            raise
        with suppress(OSError):
            job.log([str(error)])
        print(explained(error), file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    status = main(sys.argv[1:])
    sys.stderr.flush()
    # Every file is closed, and unloading the libraries would cost a tenth of a short job.
    os._exit(status)

"""Running the workflow in a process of its own, and telling what it said."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from moodtrace.counting import counted
from moodtrace.errors import InputError
from moodtrace.progress import progress

OURS = "moodtrace: "
_MESSAGE = re.compile(rf"{OURS}(.*(?:\n- .*)*)")
_JOB_COUNT = re.compile(r"total +(\d+)\n")
_JOB_DONE = re.compile(r"\d+ of \d+ steps ")
_FAILED_JOB = re.compile(r"^Error in rule (\S+):\n(?:\s.*\n)*?\s+log: (.*?) \(check log", re.M)
_LAST_LINES = 15
_SECONDS_TO_STOP = 3


class RunError(InputError):
    """A run or a check failed, or a result is out of date. It has the workflow's own message."""


def _lines(command: Sequence[str], directory: Path) -> Generator[str, None, None]:
    """Raises CalledProcessError, with all the output, after the last line of a failure."""
    # A notebook's way of drawing is of no use to a job.
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    said = []
    with subprocess.Popen(
        command,
        cwd=directory,
        env=environment | {"PYTHONIOENCODING": "utf-8"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or ():
                said.append(line)
                yield line
        except BaseException:
            # An interrupt from a terminal or from Jupyter has reached it already.
            try:
                process.communicate(timeout=_SECONDS_TO_STOP)
            except subprocess.TimeoutExpired:
                process.send_signal(signal.SIGINT)
                process.communicate()
            raise
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command, "".join(said))


def _causes(output: str, directory: Path) -> Iterator[str]:
    messages = _MESSAGE.findall(output)
    failed = dict.fromkeys(_FAILED_JOB.findall(output))
    for rule, path in failed:
        log = directory / path
        logged = log.read_text("utf-8", "replace").strip() if log.is_file() else ""
        if own := [message for message in messages if logged.endswith(message)]:
            yield own[0]
        elif logged:
            yield f"The step {rule} failed: {logged.splitlines()[-1]} (more is in {log})."
        else:
            yield f"The step {rule} was stopped with no message, perhaps for want of memory."
    if not failed:
        last = output.rpartition(OURS)[2].strip()
        # Snakemake's own errors come after any note of ours.
        is_ours = messages and not re.search(r"^\w*(?:Error|Exception)\b", last, re.M)
        yield messages[-1] if is_ours else "\n".join(output.splitlines()[-_LAST_LINES:])


def _tell(said: list[str], but: Sequence[str] = ()) -> None:
    """Passes on our notes, and none of Snakemake's."""
    for note in _MESSAGE.findall("".join(said)):
        if note not in but:
            print(f"{OURS}{note}", file=sys.stderr)


def run_workflow(command: Sequence[str], directory: Path, purpose: str = "") -> str:
    """Returns all that Snakemake said. With a `purpose`, it shows its progress."""
    said: list[str] = []
    told = 0

    def recorded(lines: Iterator[str]) -> Iterator[str]:
        for line in lines:
            said.append(line)
            yield line

    try:
        with closing(_lines(command, directory)) as output:
            lines = recorded(output)
            count = next(filter(None, map(_JOB_COUNT.fullmatch, lines)), None)
            done: Iterable[str] = filter(_JOB_DONE.match, lines)
            if count and purpose:
                print(
                    f"{OURS}running {counted(int(count[1]), 'job')} for {purpose}.", file=sys.stderr
                )
                done = progress(done, "jobs", int(count[1]))
            # Only what follows a message shows whether it was a note or the error.
            for _ in done:
                _tell(said[told:])
                told = len(said)
    except subprocess.CalledProcessError as failure:
        causes = list(_causes(failure.output, directory))
        _tell(said[told:], but=causes)
        raise RunError(*causes) from None
    _tell(said[told:])
    return "".join(said)


def run_and_show(command: Sequence[str], directory: Path) -> None:
    """Prints what a command of ours says, up to its error."""
    has_failed = False
    try:
        with closing(_lines(command, directory)) as lines:
            for line in lines:
                if not (has_failed := has_failed or line.startswith(OURS)):
                    print(line, end="")
    except subprocess.CalledProcessError as failure:
        raise RunError(*_causes(failure.output, directory)) from None

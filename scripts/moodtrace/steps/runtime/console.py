"""What `moodtrace run` shows in place of Snakemake's listings, which stay in its log."""

import logging
import math
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from statistics import fmean
from typing import Any

from tqdm import tqdm

from moodtrace.counting import counted

_SETTING_UP = ("Building DAG", "Using shell", "Conda environments", "host:", "Assuming unrestr")
_LISTINGS = {"run_info", "resources_info", "workflow_started"}
_OF_A_FAILED_JOB = (
    "RuleException:\nCalledProcessError",
    "WorkflowError:\nAt least one job",
    "Exiting because",
)
_NOTHING_TO_DO = "Nothing to be done"
# With less of the work done, the pace says little.
_LEAST_SHARE = 0.05
_SECONDS_A_BAR, _SECONDS_A_LINE = 0.2, 30


def seconds_left(
    sizes: Mapping[int, tuple[str, float]], taken: Mapping[int, float], elapsed: float
) -> float | None:
    """`sizes` has each job's rule and a guess of its size; `taken`, the finished ones' seconds.

    A job is expected to take as long as those of its rule have, or else in step with its size.
    """
    by_rule = defaultdict(list)
    for job, seconds in taken.items():
        by_rule[sizes[job][0]].append(seconds)
    done, spent = sum(sizes[job][1] for job in taken), sum(taken.values())
    if not spent or done < _LEAST_SHARE * sum(size for _, size in sizes.values()):
        return None
    usual = {rule: fmean(seconds) for rule, seconds in by_rule.items()}
    waiting = (each for job, each in sizes.items() if job not in taken)
    return sum(usual.get(rule, size * spent / done) for rule, size in waiting) * elapsed / spent


def in_words(seconds: float) -> str:
    if seconds < 55:
        return f"{10 * max(math.ceil(seconds / 10), 1)} seconds"
    minutes = round(seconds / 60)
    return counted(minutes, "minute") if minutes < 90 else f"{minutes / 60:.1f} hours"


class Console(logging.Filter):
    """It sits on Snakemake's handler for the terminal, and lets warnings and errors through."""

    def __init__(self, if_up_to_date: Callable[[], None]) -> None:
        super().__init__()
        self._if_up_to_date = if_up_to_date
        self._bar: tqdm[Any] | None = None
        self._sizes: dict[int, tuple[str, float]] = {}
        self._started: dict[int, float] = {}
        self._taken: dict[int, float] = {}
        self._began = self._shown = 0.0

    def take_over(self) -> None:
        for handler in logging.getLogger("snakemake.logging").handlers:
            if handler.name == "DefaultStreamHandler":
                handler.addFilter(self)

    def start(self, jobs: Iterable[Any]) -> None:
        # A rule's limit on a cluster is for the largest studies, so it overstates differences.
        self._sizes = {
            job.jobid: (job.rule.name, math.sqrt(job.resources.get("runtime", 0))) for job in jobs
        }
        self._began = self._shown = time.monotonic()
        print(f"moodtrace: running {counted(len(self._sizes), 'job')}.", file=sys.stderr)
        if sys.stderr.isatty():
            layout = "{bar:24}| {desc}"
            self._bar = tqdm(total=len(self._sizes), bar_format=layout, leave=False, mininterval=0)

    def _show(self) -> None:
        now = time.monotonic()
        if now - self._shown < (_SECONDS_A_BAR if self._bar else _SECONDS_A_LINE):
            return
        self._shown, done = now, len(self._taken)
        text = f"{done} of {len(self._sizes)} jobs done"
        if left := seconds_left(self._sizes, self._taken, now - self._began):
            text += f", about {in_words(left)} left"
        if self._bar:
            self._bar.n = done
            self._bar.set_description_str(text)
        else:
            print(text, file=sys.stderr)

    def stop(self) -> None:
        if self._bar:
            self._bar.close()

    def filter(self, record: logging.LogRecord) -> bool:
        about, message = vars(record), record.getMessage()
        event = about.get("event")
        if record.levelno > logging.INFO:
            if self._bar:
                self._bar.clear()
            if event == "job_error" and (logs := about.get("log")):
                # The job has said why, unless it was killed.
                step = about["rule_name"]
                print(f"moodtrace: the step {step} stopped. Its log is {logs[0]}", file=sys.stderr)
                return False
            return not message.startswith(_OF_A_FAILED_JOB)
        if event == "job_info":
            self._started[about["jobid"]] = time.monotonic()
        elif event == "job_finished" and (job := about["job_id"]) in self._sizes:
            self._taken[job] = time.monotonic() - self._started.get(job, self._began)
            self._show()
        elif message.startswith(_NOTHING_TO_DO):
            print("moodtrace: everything is up to date.", file=sys.stderr)
            self._if_up_to_date()
            return False
        return not (self._began or event in _LISTINGS or message.startswith(_SETTING_UP))

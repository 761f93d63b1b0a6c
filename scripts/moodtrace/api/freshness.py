"""Telling, without starting Snakemake, that results are up to date. In doubt, Snakemake decides."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from moodtrace.readers.discovery.buckets import fingerprint
from moodtrace.steps.features.reading import Reading
from moodtrace.steps.runtime.jobs import Jobs, is_done
from moodtrace.storage import read_json

State = tuple[tuple[str, tuple[int, ...]], ...]


@dataclass(frozen=True, eq=False)
class Written:
    """A job as its spec on disk has it."""

    inputs: list[str]
    """The spec is the first."""
    outputs: list[str]

    def state(self) -> State:
        return tuple((path, fingerprint(path)) for path in (*self.inputs, *self.outputs))

    def is_done(self) -> bool:
        return all(is_done(Path(each), *map(Path, self.outputs)) for each in self.inputs)


def _upstream(files: Iterable[str], makers: dict[str, Written]) -> set[Written]:
    found, waiting = set(), list(files)
    while waiting:
        if (job := makers[waiting.pop()]) not in found:
            found.add(job)
            waiting += job.inputs
    return found


def jobs_behind(files: Iterable[str], jobs: Jobs, report: str) -> set[Written] | None:
    """All that lead to these files; None unless the specs on disk are those of this plan."""
    makers: dict[str, Written] = {}
    try:
        for step in jobs:
            spec, planned = jobs.spec(step), json.loads(json.dumps(jobs.content(step)))
            saved = read_json(spec)
            if any(saved[part] != planned[part] for part in ("code", "settings")):
                return None
            inputs = [path for each in saved["job"]["files"].values() for path, _ in each]
            job = Written([str(spec), *inputs], list(jobs.outputs(step).values()))
            makers |= dict.fromkeys([str(spec), *job.outputs], job)
        # Only the rules know the jobs' inputs. The report's spec has the whole config and names
        # every reading, so with it the inputs on disk hold unless a reading has come or gone.
        reached = _upstream([report], makers)
        if any(makers[str(jobs.spec(each))] not in reached for each in jobs.of(Reading)):
            return None
        return _upstream(files, makers)
    except (OSError, ValueError, KeyError):
        return None

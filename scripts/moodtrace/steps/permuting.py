"""What the steps that permute share: which permutations fall to a job, and when to stop."""

from collections.abc import Callable, Mapping

from moodtrace.models.scoring.permutation import run_permutations
from moodtrace.progress import progress
from moodtrace.steps.job import Job
from moodtrace.storage import read_pickles, write_pickles

_FIRST_PART_TIMES_STOP = 3


def run_part(job: Job, scorers: Mapping[tuple[str, str], Callable[[int], float]]) -> None:
    """`scorers` gives, by outcome and feature set, the score of a numbered permutation."""
    settings, test = job.settings, job.settings["permutation_test"]
    first, numbers = _FIRST_PART_TIMES_STOP * test["stop_after"], range(1, test["most"] + 1)
    numbers = (
        numbers[first:][settings["part"] - 1 :: test["jobs"]]
        if settings["part"]
        else numbers[:first]
    )
    earlier: dict[tuple[str, str], dict[int, float]] = next(
        (result["scores"] for path in job.inputs("first_part") for result in read_pickles(path)), {}
    )
    scores = {
        key: run_permutations(
            score,
            progress(numbers, f"permuting {key[0]} for {settings['model']}"),
            earlier.get(key, {}),
            test["stop_after"],
        )
        for key, score in scorers.items()
    }
    about = {name: settings[name] for name in ("protocol", "model", "primary")}
    write_pickles(
        [about | {"stop_after": test["stop_after"], "scores": scores}],
        job.output("scores"),
    )

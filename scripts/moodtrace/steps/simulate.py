"""The raw files of a synthetic cohort."""

from moodtrace.config.simulation import Simulation
from moodtrace.simulate.study import write_study
from moodtrace.steps.job import Job


def run(job: Job) -> None:
    simulation = Simulation.model_validate(job.settings["simulation"])
    write_study(simulation, job.settings["seed"], job.output("raw"), job.settings["timezone"])

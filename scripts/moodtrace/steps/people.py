"""Who is enrolled in a cohort, and their columns of the participant table."""

from moodtrace.steps.job import Job
from moodtrace.steps.reading import simulated_inventory
from moodtrace.storage import write_json


def run(job: Job) -> None:
    enrolment = (
        job.settings.get("enrolment") or simulated_inventory(job.settings["found_in"]).enrolment()
    )
    write_json(enrolment, job.output("people"))

"""Who is enrolled in a cohort, and their columns of the participant table."""

from typing import Any

from moodtrace.steps.features.reading import Simulated
from moodtrace.steps.runtime.step import Job, Step
from moodtrace.storage import write_json


class Enrol(Step):
    wildcards = ("cohort",)
    writes = {"people": "cohorts/{cohort}/people.json"}
    cohort: str
    enrolment: dict[str, Any] | None
    simulated: Simulated | None

    def uses(self) -> list[str]:
        return self.simulated.formats() if self.simulated else []

    def run(self, job: Job) -> None:
        enrolment = self.simulated.inventory().enrolment() if self.simulated else self.enrolment
        write_json(enrolment, job.output("people"))

"""A questionnaire or ready-made features for a bucket of people; of zones, only the count."""

from moodtrace.readers.streams import PersonData
from moodtrace.steps.job import Job
from moodtrace.steps.reading import Processed, read_bucket


def run(job: Job) -> None:
    def process(data: PersonData) -> Processed:
        if job.settings["key"][0] == "stream":
            return {}, {}
        return {str(name): values.to_numpy() for name, values in data.frame.items()}, {}

    read_bucket(job, process)

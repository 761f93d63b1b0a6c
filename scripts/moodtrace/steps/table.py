"""A questionnaire or ready-made features for one bucket of people; of time zones, only the count."""

from moodtrace.readers.streams import PersonData
from moodtrace.steps.job import Job
from moodtrace.steps.reading import Processed, read_bucket


def run(job: Job) -> None:
    kind, name = job.settings["key"]

    def process(data: PersonData) -> Processed:
        columns = (
            {}
            if kind == "stream"
            else {str(key): values.to_numpy() for key, values in data.frame.items()}
        )
        prefix = f"{name}_" if kind == "daily" else ""
        return {
            key if key == "date" or key.startswith(prefix) else prefix + key: values
            for key, values in columns.items()
        }, {}

    read_bucket(job, process)

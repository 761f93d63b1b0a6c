"""One sensor's daily features for one bucket of people."""

from moodtrace.features import load_sensor
from moodtrace.readers.streams import PersonData
from moodtrace.steps.job import Job
from moodtrace.steps.reading import Processed, read_bucket


def run(job: Job) -> None:
    sensor = load_sensor(job.settings["key"][1])
    settings = sensor.settings.model_validate(job.settings["settings"])

    def process(data: PersonData) -> Processed:
        usable, dropped = sensor.screen_rows(data.frame, settings)
        return (
            sensor.by_day(usable, data.clock, settings, **data.others) if len(usable) else {}
        ), dropped

    read_bucket(job, process)

"""Text messages."""

import pandas as pd

from moodtrace.features.measures import distinct_contacts, per_day
from moodtrace.features.sensor import Columns, Feature, Sensor
from moodtrace.localtime import Calendar
from moodtrace.options import Options

FEATURES = (
    Feature("messages_received_count", "count", "Messages received.", zero_when_quiet=True),
    Feature("messages_sent_count", "count", "Messages sent.", zero_when_quiet=True),
    Feature("messages_contact_count", "count", "Different contacts.", zero_when_quiet=True),
)


def compute(events: pd.DataFrame, calendar: Calendar, settings: Options) -> Columns:
    day, sent = calendar.day(events["time"].to_numpy()), (events["kind"] == "sent").to_numpy()
    return {
        "messages_received_count": per_day(calendar, day, ~sent),
        "messages_sent_count": per_day(calendar, day, sent),
        "messages_contact_count": distinct_contacts(calendar, events),
    }


SENSOR = Sensor(FEATURES, compute)

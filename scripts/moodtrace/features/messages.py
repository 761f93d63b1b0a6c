"""Text messages."""

import pandas as pd

from moodtrace.features.measures import distinct_contacts, per_day
from moodtrace.features.sensor import Columns, Feature, Sensor
from moodtrace.localtime import Calendar
from moodtrace.options import Options

# An iPhone logs no messages, so after a change of phone silence is not 0.
FEATURES = tuple(
    Feature(name, "count", description, zero_when_quiet=True, same_phone=True)
    for name, description in (
        ("messages_received_count", "Messages received."),
        ("messages_sent_count", "Messages sent."),
        ("messages_contact_count", "Different contacts."),
    )
)


def compute(events: pd.DataFrame, calendar: Calendar, settings: Options) -> Columns:
    day, sent = calendar.day(events["time"].to_numpy()), (events["kind"] == "sent").to_numpy()
    return {
        "messages_received_count": per_day(calendar, day, ~sent),
        "messages_sent_count": per_day(calendar, day, sent),
        "messages_contact_count": distinct_contacts(calendar, events),
    }


SENSOR = Sensor(FEATURES, compute)

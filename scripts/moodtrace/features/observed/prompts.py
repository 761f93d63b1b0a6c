"""The account of observed time for the span before each prompt, from no later row."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from moodtrace.arrays import Array, Bools, Floats, Ints
from moodtrace.features.observed.phone import Phone, Trace
from moodtrace.features.observed.silences import MARK, Views, share_of_views, together
from moodtrace.features.sensor import LAST_ROW, PHONE, Feature
from moodtrace.localtime import HOUR, Calendar, Clock
from moodtrace.streams import STREAMS

# A span without rows is quiet only if the phone logged a row this shortly before the prompt.
_LATELY = 2 * HOUR


def unobserved_shares(
    traces: Mapping[str, Trace], clock: Clock, instants: Ints, span: int
) -> dict[str, Floats]:
    """For each of a phone's streams, the share of each span that it did not observe."""
    own = {name: trace for name, trace in traces.items() if STREAMS[name].device == "phone"}
    if not any(STREAMS[name].from_phone for name in own):
        return {}
    edges = [instants - span, instants, *(trace.seen[[0, -1]] for trace in own.values())]
    calendar = Calendar(clock, np.concatenate(edges))
    # Rows are noted by their mark, and the prompt's own mark may hold later ones.
    end = instants // MARK * MARK
    views = Views(end - span, end, end, calendar.day(end))
    phone = Phone(own, calendar, views, peek=False)
    return {name: share_of_views(together(phone.off, phone.stalled(name)), views) for name in own}


def _vouches(phone: Array, logger: Array, feature: Feature) -> Bools:
    """Whether this phone's sensing shows that the log which `logger` kept was quiet."""
    return np.asarray((phone == logger) | (phone == "") | (logger == "") | (not feature.same_phone))


def join_before(
    parts: Mapping[str, Mapping[str, Array]],
    declared: Mapping[str, Feature],
    instants: Ints,
    span: int,
    unobserved: Mapping[str, Bools],
) -> pd.DataFrame:
    """A row an instant, from what `Sensor.before` gave for each of one person's streams."""
    on_phone = [part for stream, part in parts.items() if STREAMS[stream].from_phone]
    columns, never = {}, np.zeros(len(instants), dtype=bool)
    for stream, part in parts.items():
        quiet = part[LAST_ROW] <= instants - span
        for name in part.keys() & declared.keys():
            feature, sensing = declared[name], never
            for other in on_phone if feature.zero_when_quiet else []:
                lately = other[LAST_ROW] > instants - max(span, _LATELY)
                sensing = sensing | lately & _vouches(other[PHONE], part[PHONE], feature)
            # A session may run through a span in which nothing is logged.
            values = np.where(quiet & sensing & np.isnan(part[name]), 0, part[name])
            lost = unobserved.get(stream, never) | unobserved.get(feature.relies_on, never)
            stands = feature.coverage or feature.spot or feature.needs == "nothing"
            columns[name] = np.where(lost & (quiet | (not stands)), np.nan, values)
    return pd.DataFrame(
        {name: columns[name] for name in declared if name in columns}, range(len(instants))
    )

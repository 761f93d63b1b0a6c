"""The canonical streams: what every reader yields and every sensor module takes.

A stream is one person's data frame, sorted by `time` (Unix ms), with a `device` number that
counts their phones in order of first use (`attrs["devices"]` has their ids), and these columns.
"""

from moodtrace.streams.phone import PHONE_STREAMS
from moodtrace.streams.wearable import WEARABLE_STREAMS

STREAMS = PHONE_STREAMS | WEARABLE_STREAMS

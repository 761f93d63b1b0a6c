"""The canonical streams: what every reader yields and every sensor module takes.

A stream is one person's data frame, sorted by `time` (Unix ms), with a `device` number that
counts their phones in order of first use (`attrs["devices"]` has their ids), and these columns.
"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Column:
    name: str
    kind: Literal["number", "text", "level", "instant"]
    required: bool = True
    """The file must have the column."""
    may_be_blank: bool = False
    levels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Stream:
    columns: tuple[Column, ...]
    from_phone: bool = True
    """A row shows that the phone was sensing."""
    dated: bool = False
    """A row sums up a day; its `time` lies in that day."""


def optional(name: str, kind: Literal["number", "text", "instant"]) -> Column:
    return Column(name, kind, required=False, may_be_blank=True)


def _level(name: str, *levels: str) -> Column:
    return Column(name, "level", levels=levels)


# The order of levels is the order of events that share an instant. A "seen_" level is a
# snapshot of the state, not a change of it.
SCREEN_STATES = ("off", "shutdown", "boot", "on", "locked", "unlocked", "seen_off", "seen_on")
NETWORK_STATES = ("disconnected", "connected", "seen_disconnected", "seen_connected")
CALL_KINDS = ("incoming", "outgoing", "missed")
# AWARE's numbers mean one thing on Android and another on iOS; the reader resolves them.
CALL_CODES = ("code_1", "code_2", "code_3", "code_4")

STREAMS = {
    "screen": Stream((_level("state", *SCREEN_STATES),)),
    "location": Stream(
        (
            Column("latitude", "number"),
            Column("longitude", "number"),
            optional("accuracy", "number"),
        )
    ),
    "calls": Stream(
        (
            _level("kind", *CALL_KINDS, *CALL_CODES),
            Column("seconds", "number", may_be_blank=True),
            optional("contact", "text"),
        )
    ),
    "messages": Stream((_level("kind", "received", "sent"), optional("contact", "text"))),
    "apps": Stream((Column("app", "text"),)),
    "conversation": Stream(
        (Column("start", "instant", may_be_blank=True), Column("end", "instant", may_be_blank=True))
    ),
    "network": Stream((_level("state", *NETWORK_STATES), optional("link", "text"))),
    "battery": Stream((optional("level", "number"), optional("status", "number"))),
    "mood": Stream(
        (optional("valence", "number"), optional("arousal", "number")), from_phone=False
    ),
    "sleep": Stream(
        (
            Column("total_seconds", "number"),
            *(
                optional(name, "number")
                for name in (
                    "in_bed_seconds",
                    "rem_seconds",
                    "latency_seconds",
                    "efficiency",
                    "hrv",
                )
            ),
        ),
        from_phone=False,
        dated=True,
    ),
    "activity": Stream(
        (Column("steps", "number"), optional("met", "number")), from_phone=False, dated=True
    ),
    "timezone": Stream((Column("zone", "text"),), from_phone=False),
}

"""The streams that come from a phone or go with its data."""

from moodtrace.streams.schema import Column, Stream, level, optional

# The order of levels is the order of events that share an instant. A "seen_" level is a
# snapshot of the state, not a change of it.
SCREEN_STATES = ("off", "shutdown", "boot", "on", "locked", "unlocked", "seen_off", "seen_on")
NETWORK_STATES = ("disconnected", "connected", "seen_disconnected", "seen_connected")
CALL_KINDS = ("incoming", "outgoing", "missed")
# AWARE's numbers mean one thing on Android and another on iOS; the reader resolves them.
CALL_CODES = ("code_1", "code_2", "code_3", "code_4")
# Android's battery status. 0 and 1 are unknown, and AWARE adds negative codes for a restart.
CHARGING, DISCHARGING, NOT_CHARGING, FULL = 2, 3, 4, 5

PHONE_STREAMS = {
    "screen": Stream((level("state", *SCREEN_STATES),)),
    "location": Stream(
        (
            Column("latitude", "number"),
            Column("longitude", "number"),
            optional("accuracy", "number"),
            optional("speed", "number"),
            optional("provider", "text"),
        )
    ),
    "calls": Stream(
        (
            level("kind", *CALL_KINDS, *CALL_CODES),
            Column("seconds", "number", may_be_blank=True),
            optional("contact", "text"),
        )
    ),
    "messages": Stream((level("kind", "received", "sent"), optional("contact", "text"))),
    "apps": Stream((Column("app", "text"),)),
    "conversation": Stream(
        (Column("start", "instant", may_be_blank=True), Column("end", "instant", may_be_blank=True))
    ),
    "network": Stream((level("state", *NETWORK_STATES), optional("link", "text"))),
    "battery": Stream(
        (optional("level", "number"), optional("status", "number"), optional("scale", "number"))
    ),
    "light": Stream((Column("lux", "number"),)),
    "weather": Stream(
        tuple(
            optional(name, "number")
            for name in (
                "temperature",
                "humidity",
                "precipitation",
                "cloudiness",
                "pressure",
                "wind",
            )
        ),
        from_phone=False,
    ),
    "mood": Stream(
        (optional("valence", "number"), optional("arousal", "number")), from_phone=False
    ),
    "timezone": Stream((Column("zone", "text"),), from_phone=False),
}

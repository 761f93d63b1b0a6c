"""A person's use of the phone, as AWARE's tables and as Carat's snapshots."""

import numpy as np

from moodtrace.arrays import Array, Ints
from moodtrace.localtime import DAY, HOUR, MINUTE, SECOND
from moodtrace.simulate.person import Columns, Person, during, take

_APPS = np.array([f"org.example.app{number:02}" for number in range(40)])


def spells(
    person: Person, stream: str, count: float, minutes: float, signs: tuple[int, int]
) -> tuple[Ints, Ints, Ints]:
    """Starts, ends and days of spells that do not overlap, with skewed counts and lengths."""
    start, day = person.waking_events(
        stream, count * np.exp(0.4 * person.tendency(stream, "count", signs[0]))
    )
    usual = minutes * np.exp(0.35 * person.tendency(stream, "length", signs[1]))
    length = person.random(f"{stream} lengths").lognormal(np.log(usual[day]), 0.9) * MINUTE
    room = np.diff(start, append=start[-1:] + HOUR) - 5 * SECOND
    fits = room > 2 * SECOND
    end = start + np.clip(length, 2 * SECOND, np.minimum(room, 3 * HOUR)).astype(np.int64)
    return start[fits], end[fits], day[fits]


def screen_sessions(person: Person) -> tuple[Ints, Ints, Ints]:
    return spells(person, "screen", 42, 2.2, (1, 1))


def in_time_order(time: Array, **columns: Array) -> Columns:
    order = np.argsort(time.ravel(), kind="stable")
    return {
        name: np.broadcast_to(values, time.shape).ravel()[order]
        for name, values in {"timestamp": time, **columns}.items()
    }


def screen(person: Person) -> Columns:
    start, end, _ = screen_sessions(person)
    if person.attributes["platform"] == "ios":
        return in_time_order(np.column_stack([start, end]), screen_status=np.array([3, 2]))
    return in_time_order(
        np.column_stack([start - 1500, start, end, end + 20]), screen_status=np.array([1, 3, 0, 2])
    )


def pick_apps(person: Person, day: Ints) -> Array:
    narrowness = 0.16 * np.exp(0.3 * person.tendency("apps", "narrowness", 1))
    rank = person.random("app choice").geometric(np.clip(narrowness, 0.03, 0.8)[day]) - 1
    chosen: Array = person.random("app order").permutation(_APPS)[rank % len(_APPS)]
    return chosen


def apps(person: Person) -> Columns:
    start, end, day = screen_sessions(person)
    random = person.random("launches")
    session = np.repeat(np.arange(len(start)), 1 + random.poisson(2.2, len(start)))
    time = random.integers(start[session], end[session])
    return in_time_order(time, package_name=pick_apps(person, day[session]))


def _contacts(person: Person, purpose: str, count: int) -> Array:
    return np.char.add("contact", person.random(purpose).geometric(0.25, count).astype(str))


def calls(person: Person) -> Columns:
    start, end, _ = spells(person, "calls", 3.5, 1.5, (-1, -1))
    kind = person.random("call kinds").choice([1, 2, 3], len(start), p=[0.37, 0.45, 0.18])
    seconds = np.where(kind == 3, 0, (end - start) // SECOND)
    if person.attributes["platform"] != "ios":
        contact = _contacts(person, "called", len(start))
        return {"timestamp": start, "call_type": kind, "call_duration": seconds, "trace": contact}
    none, ringing = np.zeros_like(start), np.full_like(start, 2)
    states = in_time_order(
        np.column_stack([start, start + 2 * SECOND, end + 2 * SECOND]),
        call_type=np.column_stack([np.where(kind == 2, 3, 1), np.where(kind == 3, 0, 2), none + 4]),
        call_duration=np.column_stack(
            [none, ringing, np.where(kind == 3, (end - start) // SECOND, seconds)]
        ),
        trace=np.char.add("call", np.arange(len(start)).astype(str))[:, None],
    )
    return take(states, states["call_type"] > 0)


def messages(person: Person) -> Columns:
    time, _ = person.waking_events(
        "messages", 7 * np.exp(0.6 * person.tendency("messages", "count", -1))
    )
    kind = person.random("message kinds").integers(1, 3, len(time))
    return {
        "timestamp": time,
        "message_type": kind,
        "trace": _contacts(person, "texted", len(time)),
    }


def conversation(person: Person) -> Columns:
    start, end, _ = spells(person, "conversation", 16, 5, (-1, -1))
    return {"timestamp": end, "double_convo_start": start, "double_convo_end": end}


def _offline(person: Person) -> tuple[Ints, Ints, Ints]:
    return spells(person, "network", 5, 30, (-1, -1))


def network(person: Person) -> Columns:
    start, end, _ = _offline(person)
    return in_time_order(
        np.column_stack([start, end]), network_type=np.array(1), network_state=np.array([0, 1])
    )


def zones(person: Person) -> Columns:
    return {
        "timestamp": np.append(person.gaps[1][0] - DAY, person.clock.moved_at),
        "timezone": np.array(person.clock.zones),
    }


def snapshots(person: Person, streams: list[str]) -> Columns:
    """A row at each 1% of battery change, which comes faster in use; a few days lose some."""
    random = person.random("snapshots")
    start, end, _ = screen_sessions(person)
    used = np.repeat(np.arange(len(start)), random.poisson((end - start) / (6 * MINUTE)))
    first, last = person.gaps[1][0], person.gaps[0][-1]
    idle = random.integers(first, max(last, first + 1), 60 * len(person.days))
    time = (
        np.unique(np.concatenate([idle, random.integers(start[used], end[used])]) // SECOND)
        * SECOND
    )
    level = 20 + np.abs(np.arange(len(time)) % 160 - 80)
    day = np.clip((time - first) // DAY, 0, len(person.days) - 1)
    flaky = random.random(len(person.days)) < person.simulation.gap_rate
    logged = person.sensed(time) & ~(flaky[day] & (random.random(len(time)) < 0.3))
    lit = during((start, end), time)
    by_stream: dict[str, Columns] = {
        "screen": {"screenOn": np.where(lit, "true", "false")},
        "network": {
            "networkStatus": np.where(
                during(_offline(person)[:2], time), "disconnected", "connected"
            )
        },
        "apps": {
            "pName": pick_apps(person, day),
            "importance": np.where(lit, "foreground", "background"),
        },
    }
    columns: Columns = {
        "timestamp": time,
        "uuid": np.full(len(time), person.name),
        "timeZone": np.array(person.clock.zones)[
            np.searchsorted(person.clock.moved_at, time, side="right")
        ],
        "batteryLevel": level,
        **{name: values for stream in streams for name, values in by_stream[stream].items()},
    }
    return take(columns, logged)

"""AWARE's call codes, which are whole calls on Android and states of a call on iOS."""

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools, Ints, run_starts
from moodtrace.readers.rows.tally import KEPT, Rows
from moodtrace.streams.phone import CALL_KINDS

INCOMING, OUTGOING, MISSED = range(3)
RINGING, CONNECTED, DIALLING, ENDED = range(1, 5)


def _call_numbers(rows: Rows, code: Ints) -> Ints:
    """Number the rows as iOS calls: `contact` is the call's id there, and state 4 ends it."""
    trace = pd.factorize(rows["contact"])[0]
    order = np.lexsort((trace, rows["device"]))
    first = run_starts(rows["device"][order], trace[order])
    first[1:] |= code[order][:-1] == ENDED
    call = np.empty(len(order), dtype=np.int64)
    call[order] = np.cumsum(first) - 1
    return call


def _from_ios(rows: Rows, code: Ints, call: Ints, platforms: list[str]) -> Bools:
    def in_call(condition: Bools) -> Bools:
        return (np.bincount(call, condition) > 0)[call]

    # Only Android gives a length to code 1, and only iOS ends a short run of rows with code 4.
    android_only = (code == RINGING) & (rows["seconds"] > 0)
    states = (
        in_call(code == ENDED) & np.isin(np.bincount(call), (2, 3))[call] & ~in_call(android_only)
    )
    ios = np.zeros(len(code), dtype=bool)
    for device, platform in enumerate(platforms):
        here = (rows["device"] == device) & (code > 0)
        proof = np.flatnonzero(
            here & (states if platform == "android" else states | (code == ENDED))
        )
        if (
            platform == "android"
            and 2 * (here & states & (code == ENDED)).sum() <= (here & (code == ENDED)).sum()
        ):
            continue
        if platform == "ios" or len(proof):
            ios |= here
        # A change of phone, in a file that names no devices.
        for side in (slice(0, proof[0]), slice(proof[-1] + 1, None)) if len(proof) else ():
            if (here & android_only)[side].any():
                ios[side] &= ~here[side]
    return ios


def resolve_calls(rows: Rows, platforms: list[str]) -> None:
    """Leave a row a call, of a kind in CALL_KINDS, with its talk time."""
    rows.drop("negative duration", rows["seconds"] < 0)
    code = np.maximum(rows["kind"] - len(CALL_KINDS) + 1, 0)
    if not code.any():
        return
    call = _call_numbers(rows, code)
    ios = _from_ios(rows, code, call, platforms)
    call = np.where(ios, call, call.max() + 1)
    rang, connected, dialled, ended = (
        (np.bincount(call, code == state) > 0)[call]
        for state in (RINGING, CONNECTED, DIALLING, ENDED)
    )
    talk = np.bincount(call, np.where(code == ENDED, rows["seconds"], 0))[call]
    ios_kind = np.select([dialled, connected], [OUTGOING, INCOMING], MISSED)
    ios_seconds = np.select([~ended, connected], [np.nan, talk], 0)
    first = np.zeros(len(call), dtype=bool)
    first[np.unique(call, return_index=True)[1]] = True
    rows.columns |= {
        "kind": np.select([ios, code > 0], [ios_kind, code - 1], rows["kind"]),
        "seconds": np.where(ios, ios_seconds, rows["seconds"]),
        "contact": np.where(ios, "", rows["contact"]),
        "unclear": ios & ~dialled & ~(rang & (connected | ended)),
        "later_state": ios & ~first,
        "no_such_code": ~ios & (code == ENDED),
    }
    rows.drop("unknown kind", rows.columns.pop("no_such_code"))
    rows.drop("iOS call with too few states to tell its kind", rows.columns.pop("unclear"))
    rows.drop(KEPT, rows.columns.pop("later_state"))

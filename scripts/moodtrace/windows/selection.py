"""Which features a list of names selects, and which of them show that a person was observed."""

from collections.abc import Collection, Mapping, Sequence
from fnmatch import fnmatchcase

from moodtrace.features.sensing import FEATURES as OF_SENSING
from moodtrace.features.variants import SENSING
from moodtrace.streams import STREAMS

POOL_MARK = "_window_"


def _named(name: str, streams: Mapping[str, str], coverage: Collection[str]) -> list[str]:
    found = [
        feature
        for feature, stream in streams.items()
        if name in (feature, stream, feature.rpartition(POOL_MARK)[0])
        or ("*" in name and fnmatchcase(feature, name))
    ]
    others = [feature for feature in found if feature not in coverage]
    return others if others and name != SENSING else found


def select_features(
    streams: Mapping[str, str], names: Sequence[str], coverage: Collection[str] = ()
) -> list[str]:
    """The features, given with their streams, that some streams, features or patterns name.

    One of `coverage` is taken only by `sensing`, or by a name that can mean nothing else.
    """
    named = {feature for name in names for feature in _named(name, streams, coverage)}
    return [feature for feature in streams if feature in named]


def named_or_all(
    streams: Mapping[str, str], names: Sequence[str], coverage: Collection[str] = ()
) -> list[str]:
    """With no names, all but `coverage`."""
    if names:
        return select_features(streams, names, coverage)
    return [feature for feature in streams if feature not in coverage]


def is_personal(stream: str) -> bool:
    """The weather is known whether or not anyone was observed."""
    return not (stream in STREAMS and STREAMS[stream].for_everyone)


def behavioural(streams: Mapping[str, str], coverage: Collection[str]) -> list[str]:
    """The features whose having a value shows that the person was observed."""
    of_the_day_itself = tuple(each.name for each in OF_SENSING)
    return [
        name
        for name, stream in streams.items()
        if is_personal(stream) and not (name in coverage or name.startswith(of_the_day_itself))
    ]

"""Whether the data can give what the `time` settings ask for."""

from collections.abc import Sequence

from moodtrace.config.time import Time
from moodtrace.errors import InputError, suggestion
from moodtrace.features.variants import Declared


def _check_names(
    place: str, names: Sequence[str], declared: Sequence[Declared], ready_made: Sequence[str]
) -> None:
    known = [name for each in declared for name in (each.stream, each.feature.name)]
    for name in names:
        # Ready-made features are known only once their files are read.
        may_come = any(f"{name}_".startswith((f"{each}_", "*")) for each in ready_made)
        if not (may_come or any(each.is_among([name]) for each in declared)):
            raise InputError(f"{place}: the data give no '{name}'.{suggestion(name, known)}")


def check_time(time: Time, declared: Sequence[Declared], ready_made: Sequence[str]) -> None:
    """`declared` and the `ready_made` streams are those of all cohorts; one must have each name."""
    base = [each for each in declared if not each.base]
    unscaled = [each for each in declared if not each.scaling]
    _check_names("time.scaled_features", time.scaled_features, unscaled, ready_made)
    if time.scaled_features and not time.scaling:
        raise InputError("time.scaled_features: add `scaling: zscore` or `scaling: minmax`.")
    for name, segment in time.segments.items():
        place = f"time.segments.{name}"
        if (other := segment.condition_stream) and all(each.stream != other for each in base):
            raise InputError(f"{place}: '{segment.when}' needs {other}, which no file gives.")
        _check_names(f"{place}.features", segment.features, base, ready_made)
        bases = {each.base for each in declared if each.segment == name}
        made = [each for each in base if each.feature.name in bases]
        unmade = [key for key in segment.features if not any(each.is_among([key]) for each in made)]
        if segment.splits_days and (unmade or not made):
            what = f"'{unmade[0]}' has" if unmade else "the data have"
            raise InputError(f"{place}: {what} values only for whole days.")
    if time.hourly and all(each.feature.whole_days for each in base):
        raise InputError("time.hourly: the data have values only for whole days.")

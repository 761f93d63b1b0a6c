"""Choosing by name."""

from collections.abc import Collection

from moodtrace.errors import InputError, suggestion


def chosen(what: str, name: str | None, choices: Collection[str]) -> str:
    """The name, which may be left out where there is only one."""
    if not choices:
        raise InputError(f"The study has no {what}.")
    if name is None:
        if len(choices) > 1:
            raise InputError(f"Say which {what}: {', '.join(choices)}.")
        return next(iter(choices))
    if name not in choices:
        raise InputError(f"There is no {what} '{name}'.{suggestion(str(name), choices)}")
    return name

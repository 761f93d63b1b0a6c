"""The base of every group of settings."""

from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, model_validator

from moodtrace.errors import suggestion
from moodtrace.localtime import checked_zone

T = TypeVar("T")


class Options(BaseModel):
    """Immutable settings that refuse unknown keys."""

    model_config = ConfigDict(
        frozen=True,
        coerce_numbers_to_str=True,
        str_strip_whitespace=True,
        allow_inf_nan=False,
        use_attribute_docstrings=False,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        if isinstance(given, dict):
            unknown = [
                f"unknown setting '{key}'.{suggestion(str(key), cls.model_fields)}"
                for key in given
                if key not in cls.model_fields
            ]
            if unknown:
                raise ValueError(" ".join(unknown))
        return given


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _plain_name(name: str) -> str:
    if not name or not name[0].isalnum() or not all(c.isalnum() or c in "_-." for c in name):
        raise ValueError(
            f"'{name}' names a folder, so it may hold only letters, digits, '_', '-' and '.'"
        )
    return name


OneOrMore = Annotated[list[T], BeforeValidator(_as_list)]
Name = Annotated[str, AfterValidator(_plain_name)]
Zone = Annotated[str, AfterValidator(checked_zone)]


def _number_if_one(value: Any) -> Any:
    """The config is read as text, so that 007 and NO stay what they are."""
    if isinstance(value, list):
        return list(map(_number_if_one, value))
    if not isinstance(value, str):
        return value
    for convert in (int, float):
        try:
            return convert(value)
        except ValueError:
            continue
    return {"none": None, "true": True, "false": False}.get(value.lower(), value)


Value = Annotated[Any, BeforeValidator(_number_if_one)]

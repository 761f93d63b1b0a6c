"""The text of python.md, whose reference comes from the docstrings. generate.py writes it."""

import inspect
import re
from collections.abc import Iterator
from textwrap import dedent, indent

from pydantic import BaseModel

import moodtrace

INTRODUCTION = """\
<!-- Written by docs/generate.py from docs/python_page.py and the docstrings. -->
# From Python

A `Study` runs the workflow from a notebook or a script, and gives its results as pandas tables. \
[The example notebook](example.ipynb) goes through a small synthetic study, and the examples on \
this page use the same one.

```python
import moodtrace

study = moodtrace.Study("moodtrace.yaml")
daily = study.daily()
analysis = study.analysis("depression")
analysis.table("performance")
analysis.figure("roc")
```

**A result is never stale.** Each time you ask for one, the config, the raw files and the code are \
compared with those that it was made from. If it is missing or out of date, the jobs that it needs \
are run first, and a line says so. Interrupting them loses only the jobs under way. Where nothing \
should start by itself, as on a cluster's login node, `Study(update=False)` raises an error \
instead. A table that you already hold in a variable does not change, so ask again after an edit.

**Tables are ready to use.** Ids stay text, so `007` and `NA` are people. `date` holds dates, \
except in data that have none, where it holds text such as `day 3`. The apostrophe that guards \
spreadsheets is gone.

**Errors are plain.** A wrong setting or name raises an `InputError`, which suggests the nearest \
name. A run that fails raises a `RunError`, which is an `InputError` too.

The functions from `feature` to `add_model` are for [plug-ins](plugins.md). What a study's \
plug-ins add is known to `cross_validate`, `read` and `load_sensor` until you use another study.

A `Study` changes the working directory for the length of a call, so use it from one thread.
"""
_SECTION = re.compile(r"^(Args|Attributes|Returns|Raises|Examples):\n", re.MULTILINE)
_UNDERLINED = re.compile(r"^(\w+)\n-{3,}\n", re.MULTILINE)
_ENTRY = re.compile(r"^(\w+): ", re.MULTILINE)


def one_line(text: str) -> str:
    return " ".join(text.split())


def docstring(thing: object) -> str:
    """In Google's layout, also where it was written in NumPy's."""
    start, *parts = _UNDERLINED.split(inspect.getdoc(thing) or "")
    for title, text in zip(parts[::2], parts[1::2], strict=True):
        entries = re.sub(r"^(\w+) : ", r"\1: ", text, flags=re.MULTILINE)
        start += f"{title.replace('Parameters', 'Args')}:\n{indent(entries, '    ')}"
    return start


def paragraphs(text: str) -> Iterator[str]:
    prose, _, code = dedent(text).strip().partition("::\n\n")
    for block in (f"{prose}:" if code else prose).split("\n\n"):
        yield f"```pycon\n{block}\n```" if block.startswith(">>>") else one_line(block)
    if code:
        yield f"```python\n{dedent(code)}\n```"


def described(thing: object) -> Iterator[str]:
    summary, *sections = _SECTION.split(docstring(thing))
    yield from paragraphs(summary)
    for title, text in zip(sections[::2], sections[1::2], strict=True):
        entries = _ENTRY.split(dedent(text))[1:]
        pairs = list(zip(entries[::2], map(one_line, entries[1::2]), strict=True))
        if title == "Examples":
            yield from paragraphs(text)
        elif title == "Returns":
            yield f"**Returns:** {one_line(text)}"
        elif title == "Raises":
            yield from (f"**Raises `{name}`:** {meaning}" for name, meaning in pairs)
        else:
            yield "\n".join(f"- `{name}`: {meaning}" for name, meaning in pairs)


def call(name: str, thing: object) -> str:
    """With the parameters that the docstring explains, and without their types."""
    explained = re.findall(r"^    (\w+): ", docstring(thing).partition("Args:")[2], re.M)
    if not (explained or inspect.isfunction(thing)):
        return name
    parameters = [
        each.replace(annotation=each.empty)
        for each in inspect.signature(thing).parameters.values()
        if each.name in explained
    ]
    return name + str(inspect.Signature(parameters)).replace("<factory>", "...")


def members(kind: type) -> dict[str, object]:
    """The methods and properties of the API's own classes."""
    own = vars(kind).items() if kind.__module__.startswith("moodtrace.api") else ()
    return {
        name: member
        for name, member in own
        if not name.startswith("_") and (inspect.isfunction(member) or isinstance(member, property))
    }


def reference(name: str) -> Iterator[str]:
    thing = getattr(moodtrace, name)
    if isinstance(thing, type) and issubclass(thing, BaseModel):
        yield f"## `{name}({', '.join(thing.model_fields)})`"
        yield f"The [settings](settings.md) under `{name.lower()}` in a config, given by keyword."
        return
    yield f"## `{call(name, thing)}`"
    yield from described(thing)
    for own, member in members(thing).items() if isinstance(thing, type) else ():
        yield f"### `{call(f'{name}.{own}', member)}`"
        yield from described(member)


def python_page() -> str:
    parts = (part for name in moodtrace.__all__ for part in reference(name))
    return "\n\n".join([INTRODUCTION.rstrip(), *parts]) + "\n"

"""Labels in place of the names in a sentence that a step wrote, such as a note or a reason."""

import re

from moodtrace.labels import Labels
from moodtrace.labels.text import capitalised
from moodtrace.labels.vocabulary import BASELINES, OTHER_MODELS, UNDER
from moodtrace.tables import RESULTS

# Not a part of a path, of a setting's dotted name or of a file's name.
_NAME = r"(?<![\w./`-])[a-z][a-z0-9]*(?:_+[a-z0-9]+)*(?![\w/`]|\.\w)"
_PROTOCOL = "(?P<under>[Uu]nder) (?P<protocol>participant|forecast|published)(?=[:,])"
_PHRASES = re.compile(
    rf"{_PROTOCOL}|The table (?P<table>\w+)|the set '(?P<set>[^']+)'"
    rf"|(?P<positive>the positive class)|the class '(?P<class>[^']+)'|{_NAME}(?:, {_NAME})*"
)


def _label(name: str, labels: Labels) -> str:
    """Empty for a plain word, and for a name that the user would type, such as a setting's."""
    if name.isalpha():
        return ""
    if name in labels.surveys:
        return labels.survey(name)
    if name in labels.streams:
        return labels.stream(name)
    if name in BASELINES | OTHER_MODELS | labels.models:
        return labels.model(name)
    if re.fullmatch(r"(item|factor)_\d+", name) or name.startswith(
        tuple(f"{each}_" for each in labels.surveys)
    ):
        return labels.survey(name)
    starts = tuple(f"{each}_" for each in (*labels.features, *labels.ready_made))
    return labels.feature(name) if name in labels.features or name.startswith(starts) else ""


def _words(found: re.Match[str], labels: Labels) -> str:
    if protocol := found["protocol"]:
        return capitalised(UNDER[protocol]) if found["under"] == "Under" else UNDER[protocol]
    if table := found["table"]:
        return f"The table “{RESULTS[table].title}”" if table in RESULTS else found[0]
    if name := found["set"]:
        return f"the set “{labels.feature_set(name)}”"
    if found["positive"] and labels.explained and labels.explained.many_classes:
        return "each class"
    if found["positive"] or found["class"]:
        return f"the class “{labels.target(found['class'] or '')}”"
    names = found[0].split(", ")
    words = [labels.inline(label) if (label := _label(name, labels)) else name for name in names]
    # Commas could not part labels that have their own.
    is_list = all("_" in name for name in names) and any("," in each for each in words)
    return ("; " if is_list else ", ").join(words)


def in_words(text: str, labels: Labels) -> str:
    return _PHRASES.sub(lambda found: _words(found, labels), text)

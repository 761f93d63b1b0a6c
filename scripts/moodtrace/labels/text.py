"""Words from a name that has no label, capitals, and times of day."""

import re

from moodtrace.circle import MINUTES_A_DAY

_SPELLED = {
    each.lower(): each
    for each in (
        *("BMI", "ECG", "EDA", "EMA", "GPS", "HR", "HRV", "ID", "IQ", "MDD", "MVPA", "PAM", "REM"),
        *("RMSSD", "SD", "SMS", "SVC", "SVR", "UK", "USA", "iOS", "iPhone", "Android", "Bluetooth"),
        *("Fitbit", "Oura", "Gaussian", "Bayesian", "Brier", "Pearson's", "Spearman's", "Cohen's"),
        *("MADRS", "PANAS", "PSQI", "PSS", "QIDS", "HADS", "STAI", "EPDS", "BDI", "SDS", "ISI"),
    )
} | {"wifi": "Wi-Fi", "cesd": "CES-D", "hamd": "HAM-D", "bdi2": "BDI-II"}
_SCALE = re.compile(r"(phq|gad|dass|pss|who|hamd|gds|ghq|cesd)(\d+)")


def _spelled(word: str) -> str:
    if found := _SCALE.fullmatch(word):
        return f"{_SPELLED.get(found[1], found[1].upper())}-{found[2]}"
    return _SPELLED.get(word, word)


def capitalised(text: str) -> str:
    """A first word with a capital of its own, such as iPhone, is left as it is."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def lowered(text: str) -> str:
    """For the middle of a sentence. Abbreviations and proper names keep their capitals."""
    first = re.split(r"[ ,:]", text)[0]
    is_plain = first[1:] == first[1:].lower() and first.lower() not in _SPELLED
    return text[:1].lower() + text[1:] if is_plain and not re.fullmatch(r".\d?|R²", first) else text


def from_name(name: str) -> str:
    """`ema_phq2_sum` becomes "EMA PHQ-2 sum". Free text only gets its capital."""
    if not re.fullmatch(r"[\w .-]+", name):
        return capitalised(name)
    return capitalised(" ".join(map(_spelled, name.replace("_", " ").split()))) or name


def from_import_path(path: str) -> str:
    """`sklearn.ensemble.ExtraTreesClassifier` becomes "Extra trees classifier"."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^A-Z_]+", path.rpartition(".")[2])
    return from_name(" ".join(each if each.isupper() else each.lower() for each in words))


def clock_time(minutes: float) -> str:
    """Minutes from any midnight as 23:30."""
    if minutes != minutes:
        return ""
    return "{:02}:{:02}".format(*divmod(round(minutes) % MINUTES_A_DAY, 60))

"""What studies call their columns, files and groups. Titles are compared without punctuation."""

import re
from typing import NamedTuple

from moodtrace.readers.table import plain
from moodtrace.readers.text.titles import split_brackets, words_of

MOST_GROUPS = 6
_WHO = "participant|subject|subj|patient|person|user|respondent|record|study|student|case|sub|part"
ID = re.compile(
    rf"(key)?({_WHO})(id|code|number|no|nr|num)|[psu]?id|uu?id|seqn|eid|participant|subject|subj|patient"
    r"|person|user|externalreference"
)
# Qualtrics' own columns, which tell responses or people apart and are no study's ids.
OF_QUALTRICS = re.compile(r"response(id|set)|ipaddress|recipient\w+|location\w+|v[1-35-9]|v10")
WEAK_ID = re.compile(r"number|no|nr|code|pseudonym|name|device|.*(?<!val)(?<!response)id")
AGE = re.compile(r"age((in)?(y|yrs?|years?)|at\w+|band|group|range)?|ridageyr|(subject|patient)age")
GENDER = re.compile(r"gender|sex|riagendr|(is)?(fe)?male|(sex|gender)(atbirth|code|[mf]{2}|\d)")
ENROLMENT = re.compile(r"exclu\w*|\w*withdr\w*|drop(ped)?out|leftstudy|timezone|tz|platform")
DAYS_WORN = re.compile(r"(n|numberof|valid)?days(measured|recorded|worn|ofmeasurement)?")
BACKGROUND = re.compile(
    r"bmi|weight\w{0,2}|height\w{0,2}|edu\w*|income|marriage|marital\w*|race\w*|ethnic\w*|site"
    r"|cent(er|re)|arm|cohort|country|employ\w*|work|medicat\w*|smok\w*|birth\w*|yob|os"
    r"|is(ios|android)"
)
BOOKKEEPING = re.compile(
    r"index|row\w*|unnamed\d+|wave|visit|week|month|year|day|weekday|dayofweek|(study)?day(number|no|nr)"
    r"|fold|split|set|\w*complete|progress|finished"
)
TIME = re.compile(r"time|date|stamp|epoch|^day$|^ts$|^t$|when|start|end|created|recorded|utc")
NOT_WHEN = re.compile(r"birth|dob|enrol|consent|withdr|export|download")
ENROLLED = re.compile(r"date.*(enrol|consent|baseline)|(enrol|consent|baseline).*date")
OF_A_FORM = re.compile(r"survey|assess|questionnaire|interview|visit")
COUNTERS = {
    "day_number": re.compile(
        r"(study|recording|wear|relative)?"
        r"day(number|no|nr|num|index|idx|ofstudy|instudy|bymidnight)?"
        r"|days?(since|from)(start|baseline|enrol+ment)"
    ),
    "weekday": re.compile(r"weekday|dayofweek|dow|paxday"),
    "hour": re.compile(r"hour(ofday)?|paxhour"),
    "minute": re.compile(r"min(ute)?(ofday|ofhour|number|no|index)?|paxminut"),
}
"""By our name, the columns that tell the time where there is no date."""

DIAGNOSIS = re.compile(r"(is|has)?depress(ed|ion|ive)?(status|label|group|diagnosis)?|mdd|unipolar")
CLASS = re.compile(
    r"diagnosis|dx|(study|patient|subject)?group|label|class(str)?|condition|status|case|target|outcome"
    r"|bipolar|adhd|anxiety|schizophrenia"
)
CONTROL = re.compile(
    r"(healthy)?controls?|healthy|hc|ctrl|ctl|no|n|none|0|false|(non?|not|never)(depress\w*|clinical)"
)
DEPRESSED = re.compile(r"depress\w*|mdd|unipolar|dep")
TREATMENT = re.compile(r"treat\w*|interven\w*|placebo|wait\w*|active")
SELF_REPORT = re.compile(
    r"mood|valence|sad|happ|stress|anxi|affect|ema$|wellbeing|depress|fatigue|tired|lonel|sore"
)
MOOD = re.compile(
    r"(daily|self)?(mood|valence|sadness)(score|rating|level)?|ema(mood|sad|depressed)"
)
SENSED = re.compile(
    r"step|sleep|activ|screen|unlock|heart|^hr|rhr|call|sms|text|gps|locat|distance|home|entropy|app"
    r"|sedent|mvpa|wear|count|accel|light|mean|median|sd$|std|varian|calor|kcal|bed|wake|feat|^f\d"
)
STREAMS_BY_TITLE = {
    ("actigraphy", "counts"): re.compile(
        r"(activity|acti|act|axis1|vector|vm)?counts?(perminute|permin)?|activity(level)?|act|axis1"
        r"|cpm|vm|vectormagnitude|paxinten|zcm|pim"
    ),
    ("steps", "steps"): re.compile(r"(n|num|total)?steps?(count|total|taken)?|paxstep"),
    ("heart_rate", "bpm"): re.compile(r"(hr|heartrate|pulse)(bpm|mean|avg)?|bpm"),
    ("beats", "interval_ms"): re.compile(r"(ibi|rr|rri|rrinterval|interbeatinterval)(ms)?"),
}
ANY_VALUE = re.compile(r"values?|counts?|measure(ment)?|reading")


class Instrument(NamedTuple):
    pattern: str
    highest: int
    items: int | None = None
    """Where the score is the plain sum of items that count from 0."""
    is_depression: bool = True


INSTRUMENTS = {
    "phq8": Instrument("phq8(?!\\d)", 24, 8),
    "phq2": Instrument("phq2(?!\\d)", 6, 2),
    "phq4": Instrument("phq4", 12, 4),
    "phq9": Instrument("phq(?!4|15)|dpq", 27, 9),
    "dass21": Instrument("dass", 42, 21),
    "bdi": Instrument("bdi|beckdep", 63, 21),
    "madrs": Instrument("madrs", 60, 10),
    "hamd": Instrument("hamd|hdrs|hrsd", 76),
    "cesd": Instrument("cesd", 60),
    "hads_d": Instrument("hadsd", 21),
    "qids": Instrument("qids", 27),
    "epds": Instrument("epds", 30),
    "depression": Instrument("depress(ion|ive)(score|severity|total|symptoms)", 100),
    "gad7": Instrument("gad(?!2|get)", 21, 7, is_depression=False),
}
_TOPIC = re.compile(r"step|heart|\bhr|sleep|activit|gps|locat|screen|call|mood")


def is_a(pattern: re.Pattern[str], title: str) -> bool:
    return bool(pattern.fullmatch(plain(split_brackets(title)[0])))


def instrument_in(text: str) -> str | None:
    """The questionnaire that a title or a path mentions at the start of a word."""
    words = words_of(text)
    tails = ["".join(words[at:]) for at in range(len(words))]
    tails += [plain(part) for part in re.split(r"[\W_]+", text)]
    found = (
        name for name, each in INSTRUMENTS.items() for tail in tails if re.match(each.pattern, tail)
    )
    return next(found, None)


def topic_of(path: str) -> tuple[str, ...]:
    """What tells apart files with one header, such as steps.csv and heart.csv."""
    return (instrument_in(path) or "", *sorted(set(_TOPIC.findall(" ".join(words_of(path))))))


def is_self_report(title: str) -> bool:
    return bool(instrument_in(title) or any(map(SELF_REPORT.match, words_of(title))))


def describes_the_person(title: str) -> bool:
    return any(is_a(each, title) for each in (AGE, GENDER, ENROLMENT, DIAGNOSIS, CLASS, BACKGROUND))

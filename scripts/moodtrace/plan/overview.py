"""`moodtrace check`: what a config finds, and what is wrong with it. Writes nothing."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from moodtrace.config.load import load_study
from moodtrace.errors import raise_all
from moodtrace.plan.study import Plan
from moodtrace.readers.buckets import fingerprint
from moodtrace.readers.check import check_files
from moodtrace.readers.inventory import Inventory

_MOST_LISTED = 10


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_LISTED]) + (
        f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
    )


def _describe(inventory: Inventory) -> list[str]:
    """Prints what the cohort holds, and returns its problems."""
    findings = check_files(
        inventory, [(key, raw) for key, files in inventory.files.items() for raw in files]
    )
    enrolment = inventory.enrolment()
    everyone = set(enrolment["attributes"]).union(*findings.people.values())
    print(f"  {len(everyone)} participants, and {enrolment['excluded']} excluded")
    for (kind, name), files in sorted(inventory.files.items()):
        if files:
            people = findings.people.get((kind, name), set())
            megabytes = sum(fingerprint(raw.path)[0] for raw in files) / 1e6
            lacking = (
                f"; none for {_some(sorted(everyone - people))}"
                if everyone - people and name != "timezone"
                else ""
            )
            print(
                f"  {name} ({kind}): {len(people)} people, {len(files)} files, {megabytes:,.1f} MB{lacking}"
            )
    if inventory.unlisted:
        print(f"  Not in the participant table, so left out: {_some(sorted(inventory.unlisted))}")
    dropped: Counter[str] = Counter()
    for (_, reason), rows in findings.tally.counts.items():
        dropped[reason] += rows
    for reason, rows in dropped.most_common():
        print(f"  Dropped among the rows checked: {rows} ({reason})")
    for place in findings.tally.places[:_MOST_LISTED]:
        print(f"    {place}")
    return findings.problems


def check_study(configfiles: Sequence[Path]) -> None:
    plan, problems = Plan(load_study(configfiles)), []
    for name, cohort in plan.cohorts.items():
        print(f"Cohort {name}:" if plan.study.cohorts else f"Study {plan.study.name}:")
        if cohort.inventory:
            problems += _describe(cohort.inventory)
        else:
            print("  synthetic; a run writes its files")
    for name, analysis in plan.analyses.items():
        settings = analysis.settings
        methods = (
            ", ".join([*(settings.statistics or []), *(settings.models or [])]) or "windows only"
        )
        print(
            f"Analysis {name}: {settings.outcome.survey or settings.outcome.column}, {settings.outcome.task}; {methods}"
        )
    raise_all(problems)
    print("No problems found.")

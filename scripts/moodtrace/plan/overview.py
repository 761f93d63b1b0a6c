"""`moodtrace check`: what a config finds, and what is wrong with it. Writes nothing."""

from collections.abc import Sequence
from pathlib import Path

from moodtrace.config.load import load_study
from moodtrace.errors import raise_all
from moodtrace.plan.study import Plan
from moodtrace.readers.buckets import fingerprint
from moodtrace.readers.check import MOST_LISTED, check_files, some_of
from moodtrace.readers.inventory import Inventory


def _describe(inventory: Inventory) -> list[str]:
    """Prints what the cohort holds, and returns its problems."""
    findings, enrolment = check_files(inventory), inventory.enrolment()
    everyone = set(enrolment["attributes"]).union(*findings.people.values())
    print(f"  {len(everyone)} participants, and {enrolment['excluded']} excluded")
    for (kind, name), files in sorted(inventory.files.items()):
        if files:
            people = findings.people.get((kind, name), set())
            megabytes = sum(fingerprint(raw.path)[0] for raw in files) / 1e6
            found = f"{len(people)} people, {len(files)} files, {megabytes:,.1f} MB"
            if everyone - people and name != "timezone":
                found += f"; none for {some_of(everyone - people)}"
            print(f"  {name} ({kind}): {found}")
    for warning in findings.warnings:
        print(f"  {warning}")
    for reason, rows in findings.tally.by_reason().most_common():
        print(f"  Dropped among the rows checked: {rows} ({reason})")
    for place in findings.tally.places[:MOST_LISTED]:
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
        settings, outcome = analysis.settings, analysis.settings.outcome
        methods = ", ".join([*(settings.statistics or []), *(settings.models or [])])
        print(
            f"Analysis {name}: {outcome.survey or outcome.column}, {outcome.task}; "
            f"{methods or 'windows only'}"
        )
    raise_all(problems)
    print("No problems found.")

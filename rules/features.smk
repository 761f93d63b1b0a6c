from moodtrace.features import SENSORS
from moodtrace.steps.features.daily import JoinDays
from moodtrace.steps.features.gathered import GatherFeatures
from moodtrace.steps.features.sensor import MeasureSensor
from moodtrace.steps.features.simulate import Simulate
from moodtrace.steps.features.split import SplitFiles
from moodtrace.steps.features.surveys import GatherSurveys
from moodtrace.steps.features.table import ReadTable


rule simulate:
    """Write a synthetic cohort's raw files."""
    input:
        **takes(Simulate),
    output:
        raw=directory(makes(Simulate)["raw"]),
    log:
        log_of(Simulate),
    conda:
        ENVIRONMENT
    resources:
        **needs(minutes=120),
    shell:
        command(Simulate)


rule split_files:
    """Parse large files that hold everyone, so that several jobs can share the people."""
    input:
        **takes(SplitFiles),
    output:
        **makes(SplitFiles),
    log:
        log_of(SplitFiles),
    conda:
        ENVIRONMENT
    resources:
        **needs(minutes=120),
    shell:
        command(SplitFiles)


for sensor in SENSORS:

    rule:
        name:
            f"{sensor}_features"
        input:
            **takes(
                MeasureSensor,
                raw=rules.simulate.output.raw,
                stored=rules.split_files.output.stored,
            ),
        output:
            **makes(MeasureSensor, stream=sensor),
        log:
            log_of(MeasureSensor),
        conda:
            ENVIRONMENT
        resources:
            **needs(minutes=120),
        shell:
            command(MeasureSensor)

    rule:
        name:
            sensor
        input:
            made_by(MeasureSensor, "measured", stream=sensor),


rule read_table:
    """Read a questionnaire, ready-made features or time zones."""
    input:
        **takes(ReadTable, raw=rules.simulate.output.raw, stored=rules.split_files.output.stored),
    output:
        **makes(ReadTable),
    log:
        log_of(ReadTable),
    # A mistyped answer should stop a large study in its first minute.
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        **needs(minutes=10),
    shell:
        command(ReadTable)


rule sensing_features:
    """Work out when each device was watching, and join the streams by that."""
    input:
        **takes(
            JoinDays,
            measured=of_any(MeasureSensor, "measured"),
            ready_made=rules.read_table.output.table,
        ),
    output:
        **makes(JoinDays),
    log:
        log_of(JoinDays),
    conda:
        ENVIRONMENT
    resources:
        **needs(minutes=30, memory=2),
    shell:
        command(JoinDays)


rule sensing:
    """Every cohort's days."""
    input:
        made_by(JoinDays, "daily"),


rule features:
    """The daily features, their dictionary and, if asked for, the hourly ones."""
    input:
        **takes(
            GatherFeatures,
            daily=rules.sensing_features.output.daily,
            hourly=rules.sensing_features.output.hourly,
            dictionary=rules.sensing_features.output.dictionary,
        ),
    output:
        **makes(GatherFeatures),
    log:
        log_of(GatherFeatures),
    conda:
        ENVIRONMENT
    resources:
        **needs(minutes=20, memory=2),
    shell:
        command(GatherFeatures)


rule surveys:
    """The scores of every questionnaire."""
    input:
        **takes(GatherSurveys, answers=rules.read_table.output.table),
    output:
        **makes(GatherSurveys),
    log:
        log_of(GatherSurveys),
    conda:
        ENVIRONMENT
    resources:
        **needs(minutes=10),
    shell:
        command(GatherSurveys)

from moodtrace.steps.rolling.moments import ReadMoments
from moodtrace.steps.windows.factors import FindFactors
from moodtrace.steps.windows.pool import PoolWindows


rule find_factors:
    """The factors of the outcome's questionnaire."""
    input:
        **takes(FindFactors, answers=rules.read_table.output.table),
    output:
        **makes(FindFactors),
    log:
        log_of(FindFactors),
    conda:
        ENVIRONMENT
    resources:
        **needs(minutes=60),
    shell:
        command(FindFactors)


rule read_moments:
    """The sensors' features over the hour up to each answer."""
    input:
        **takes(
            ReadMoments,
            answers=rules.read_table.output.table,
            sensors=of_any(MeasureSensor, "spec"),
            raw=rules.simulate.output.raw,
            stored=rules.split_files.output.stored,
        ),
    output:
        **makes(ReadMoments),
    log:
        log_of(ReadMoments),
    conda:
        ENVIRONMENT
    resources:
        **needs(minutes=120, memory=2),
    shell:
        command(ReadMoments)


rule pool_windows:
    """Join an analysis's outcomes to their days, and compare how much of those was observed."""
    input:
        **takes(
            PoolWindows,
            rows=of_any(MeasureSensor, "rows"),
            days=rules.sensing_features.output,
            people=rules.enrol.output.people,
            answers=rules.read_table.output.table,
            scoring=rules.find_factors.output.scoring,
            moments=rules.read_moments.output.moments,
        ),
    output:
        **makes(PoolWindows),
    log:
        log_of(PoolWindows),
    conda:
        ENVIRONMENT
    resources:
        **needs(minutes=30, memory=2),
    shell:
        command(PoolWindows)


rule windows:
    """The windows of every analysis."""
    input:
        made_by(PoolWindows, "windows"),

import gc
import re

# Collecting garbage among the libraries and the plan, which all stay, would slow every run.
gc.disable()

from snakemake.settings.types import DeploymentMethod

from moodtrace.features import SENSORS
from moodtrace.plan.evidence_jobs import AUDIT_TABLES, EXTERNAL_TABLES, USEFULNESS_TABLES
from moodtrace.plan.model_jobs import SCORE_TABLES
from moodtrace.plan.start import plan_workflow, start_run
from moodtrace.statistics import STATISTICS

# There is no `configfile:` here: Snakemake would merge the demo into the user's study.
plan = plan_workflow(
    workflow.overwrite_configfiles,
    workflow.config_settings.config,
    in_conda=DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method,
    is_job=not workflow.is_main_process,
    to_run=not workflow.output_settings.dryrun,
)
gc.freeze()
gc.enable()

spec = plan.specs.path

RESULTS = plan.results
LOGS = f"{plan.work}/logs"
COHORT = f"{plan.work}/cohorts/{{cohort}}"
ANALYSIS = f"{plan.work}/analyses/{{analysis}}"
TABLES = f"{RESULTS}/{{analysis}}/tables"
tables = plan.table_patterns
ENVIRONMENT = "../envs/moodtrace.yaml"


wildcard_constraints:
    cohort="|".join(map(re.escape, plan.cohorts)),
    analysis="|".join(map(re.escape, plan.analyses)) or "(?!)",
    bucket=r"\d+",
    part=r"\d+",
    protocol=r"\w+",


onstart:
    start_run(
        plan,
        workflow.dag.needrun_jobs(),
        [*rules.report.input, *rules.report.output],
        on_cluster=workflow.non_local_exec,
    )


onsuccess:
    from moodtrace.preview.problems import end_run

    end_run(plan, workflow.dag.jobs)

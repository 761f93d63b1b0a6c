import gc
import os

# Collecting garbage among the libraries and the plan, which all stay, would slow every run.
gc.disable()

from snakemake.settings.types import DeploymentMethod

from moodtrace.cli import BRIEF
from moodtrace.steps.runtime.console import Console
from moodtrace.steps.runtime.start import plan_workflow, start_run, write_specs
from moodtrace.steps.runtime.warm import warm_up
from moodtrace.steps.runtime.wiring import Wiring, needs

# There is no `configfile:` here: Snakemake would merge the demo into the user's study.
plan = plan_workflow(
    workflow.overwrite_configfiles,
    workflow.config_settings.config,
    is_job=not workflow.is_main_process,
)
ENVIRONMENT = "../envs/moodtrace.yaml"
IN_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method

# Each rule runs a step of scripts/moodtrace/steps/, and offers it other rules' outputs.
wiring = Wiring(plan.jobs, IN_CONDA)
takes, makes, command = wiring.takes, wiring.makes, wiring.command
made_by, of_any, log_of = wiring.made_by, wiring.of_any, plan.jobs.log_pattern


def finish():
    from moodtrace.preview.problems import end_run

    end_run(plan, workflow.dag.jobs)


console = Console(if_up_to_date=finish)
IS_BRIEF = os.environ.pop(BRIEF, None) and not workflow.output_settings.dryrun
if IS_BRIEF:
    console.take_over()


def drop_usual_rate_limit():
    """It starts a timer for each finished job, and each looks at all waiting jobs every second.

    In a long run that would take a whole core, and the limit of 100 jobs a second never binds.
    """
    limiter = getattr(workflow.scheduler, "job_rate_limiter", None)
    if limiter and limiter.max_jobs >= 100 * limiter.timespan:
        workflow.scheduler.job_rate_limiter = None


onstart:
    drop_usual_rate_limit()
    if not (workflow.non_local_exec or IN_CONDA):
        warm_up()
    start_run(plan, workflow.dag.needrun_jobs(), on_cluster=workflow.non_local_exec)
    if IS_BRIEF:
        console.start(workflow.dag.needrun_jobs())


onsuccess:
    console.stop()
    finish()


onerror:
    console.stop()
    if IS_BRIEF:
        print("moodtrace: the run did not finish. Snakemake's log is", *log, file=sys.stderr)


def in_snakemakes_report(outputs, captions, **about):
    """`captions` has the file of the caption of each output that `--report` is to show."""
    return outputs | {
        name: report(outputs[name], caption=f"captions/{file}.rst", **about)
        for name, file in captions.items()
    }

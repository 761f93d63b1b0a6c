# Use with `--workflow-profile slurm`, which takes the place of profiles/default.
# Lines that start with ? are Python, which Snakemake evaluates with yte.
__use_yte__: true
__definitions__:
  - import os
  - |
    def needs(memory, minutes):
        """Memory is a multiple of the base, and doubles with each attempt; time grows too."""
        base_mb = int(os.environ.get("MOODTRACE_MEM_MB", 2000))
        return {
            "mem_mb": f"{memory * base_mb} * 2 ** (attempt - 1)",
            "runtime": f"{minutes} * attempt",
        }
  - |
    def site():
        """The plugin would override these two variables of sbatch with its own guesses."""
        names = {"slurm_account": "SBATCH_ACCOUNT", "slurm_partition": "SBATCH_PARTITION"}
        return {key: repr(os.environ[name]) for key, name in names.items() if os.environ.get(name)}

executor: slurm
jobs: 100
# Of one Slurm job, so the members of a group run in turn.
cores: 1
retries: 3
latency-wait: 60
keep-going: true
rerun-incomplete: true
nolock: true
scheduler: greedy

# Serves the rules that are made for each sensor and for each model.
default-resources: ?needs(1, 120) | site()

set-resources:
  simulate: ?needs(1, 120)
  enrol: ?needs(1, 5)
  read_table: ?needs(1, 10)
  sensing_features: ?needs(2, 30)
  features: ?needs(2, 20)
  surveys: ?needs(1, 10)
  quality: ?needs(2, 10)
  find_factors: ?needs(1, 60)
  read_moments: ?needs(2, 120)
  pool_windows: ?needs(2, 30)
  impute: ?needs(1, 120)
  compute_statistic: ?needs(1, 30)
  fit_bayesian: ?needs(2, 240)
  bayesian_table: ?needs(1, 5)
  prepare_folds: ?needs(1, 60)
  score_models: ?needs(1, 30)
  score_baselines_over_people: ?needs(1, 30)
  explain_model: ?needs(1, 120)
  permute: ?needs(1, 240)
  permutation_tests: ?needs(1, 5)
  roll_forecasts: ?needs(1, 240)
  score_forecasts: ?needs(1, 30)
  audit_leakage: ?needs(1, 120)
  judge_usefulness: ?needs(2, 30)
  validate_externally: ?needs(2, 240)
  measure_shift: ?needs(1, 30)
  trace_learning_curves: ?needs(2, 240)
  simulate_power: ?needs(1, 240)
  compare_with_paper: ?needs(1, 5)
  draw_figure: ?needs(1, 5)
  draw_people: ?needs(2, 10)
  report: ?needs(2, 120)

# No job of a group may depend on another of it, or two of its batches could wait for each other.
groups:
  enrol: tables
  read_table: tables
  features: summaries
  surveys: summaries
  quality: summaries
  compute_statistic: statistics
  draw_figure: figures
  draw_people: figures
group-components:
  tables: 16
  summaries: 3
  statistics: 4
  figures: 24

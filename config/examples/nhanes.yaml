# The factors of the PHQ-9 in NHANES 2017-18 (CDC/NCHS), from the questionnaire file alone.
name: nhanes
seed: 1
data:
  format: table
  path: data/nhanes/DPQ_J.csv
  tables:
    - survey: phq9
      columns: {participant: SEQN}
      items: [DPQ010, DPQ020, DPQ030, DPQ040, DPQ050, DPQ060, DPQ070, DPQ080, DPQ090]
      missing: [7, 9]     # refused; does not know
      dated: none         # the file has no dates
analyses:
  factors:
    outcome: {survey: phq9}
    factors: {counts: [2, 3, 4], thresholds: [0.5, 0.4]}

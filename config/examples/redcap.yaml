# Phone data from AWARE, and a PHQ-9 from REDCap's record export, for the same people.
name: redcap
seed: 1
data:
  - format: aware
    path: data/aware
    timezone: America/Chicago
  - format: redcap
    path: data/redcap.csv
    times_in: America/Chicago   # the REDCap server's zone
    tables:
      - survey: phq9
        form: depression   # its time is in depression_timestamp
        items: [interest, down, sleep, tired, appetite, failure, focus, slow, harm]
analyses:
  main:
    outcome: {survey: phq9, cutoff: 10}
    window: {days: 14, min_days: 8}

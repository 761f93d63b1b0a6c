# The preset at the paper's size and full settings, on synthetic phone, ring and mood data.
name: asare2022
seed: 1
data:
  format: synthetic
  simulate:
    people: 54
    days: 30
    enrolment_days: 7
    dropout: 0
    prevalence: 0.26
    effect: 0.3
    ios_share: 1
    streams: [screen, location, mood, sleep, activity]
    surveys: [dass21]
    baseline_survey: true
analyses:
  asare2022:
    preset: asare2022
    folds: {jobs: 2}

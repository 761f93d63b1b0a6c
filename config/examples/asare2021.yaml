# The preset at the paper's size and full settings, on synthetic Carat data.
name: asare2021
seed: 1
data:
  format: synthetic
  simulate:
    layout: carat
    people: 629
    days: 98
    dropout: 0.465         # about 1,374 answers
    prevalence: 0.17
    effect: 0.2
    streams: [screen, apps, network]
    lacking_share: 0.15    # these people have no network rows
    surveys: [phq8]
analyses:
  asare2021:
    preset: asare2021
    folds: {jobs: 2}

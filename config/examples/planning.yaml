# Sizing a study before it starts: a synthetic cohort like the planned one, and a power table.
name: planning
data:
  format: synthetic
  simulate: {people: 80, days: 28, streams: [screen, location], effect: 0.5, prevalence: 0.3}
analyses:
  main:
    outcome: {survey: phq9, cutoff: 10}
    models: logistic
    planning:
      days: [1, 3, 7, 14]
      power: {people: [40, 80, 160], correlations: [0, 0.3, 0.5], linked: 3, prevalence: 0.3}

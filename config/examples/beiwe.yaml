# A Beiwe download: data/beiwe/<participant>/gps/, power_state/, survey_answers/ ...
# The survey is the one in Forest's test files. For a PHQ-9, drop `surveys` and `items`, and
# write `survey: phq9`.
name: beiwe
data:
  format: beiwe
  path: data/beiwe
  timezone: America/New_York
  tables:
    - survey: slider
      form: hkmxse2N7aMGfNyVMQDiWWEP                  # the folder under survey_answers/
      items: [fe260986-c52d-4371-953b-4e7877d822c5]   # question ids or texts
surveys:
  slider: {items: 1, range: [0, 10]}

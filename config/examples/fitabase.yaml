# Fitabase's export of Fitbit data. See docs/wearables.md.
name: fitabase
data:
  format: fitabase
  path: data/fitabase
  timezone: America/New_York   # the watches' clock; files by the day need none

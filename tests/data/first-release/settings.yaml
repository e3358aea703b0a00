version: 1
htcondor: [24.0, 25.7.2]
config: [limit.conf]
attributes: [ProjectName]
exclude: [faulty.sub]
rules:
  overridden-definition: error
  skipped-input: off

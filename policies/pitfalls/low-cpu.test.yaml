version: 1
submit: low-cpu.sub
trace: ../traces/busy.csv

tests:
  - name: old releases hold a busy job within seconds, and never release it
    htcondor: [8.6, 9.0]
    expect:
      held: {run-time: ..10s, code: 5, reason: evaluated to UNDEFINED}
      premature: not-a-number
      stranded: true

  - name: new releases ignore the error
    htcondor: [23.0, 25]
    start-delay: 1m
    expect: {hazard: error, held: never}

  - name: a sleeping job hides the fault, because 0.0 / 0 is NaN
    htcondor: [8.6, 9.0, 23.0, 25]
    trace: ../traces/sleeping.csv
    expect:
      held: {run-time: 10m..11m, code: 3, times: 3}
      hazard: nan

  - name: the rule is an error for every busy job in its warm-up
    htcondor: 25
    for-all:
      where: JobStatus == 2 && time() - JobCurrentStartDate <= 600 && RemoteUserCpu > 0
      rule: periodic_hold
      always: error

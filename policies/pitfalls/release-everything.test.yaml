version: 1
submit: release-everything.sub
htcondor: [8.6, 9.0, 23.0, 25]

tests:
  - name: a job that always fails runs for ever
    workload: [crashes, killed]
    expect: {loop: true}

  - name: old releases even undo condor_hold
    htcondor: [8.6, 9.0]
    trace:
      - {time: 1m, event: hold}
      - {attempt: 2, time: 1m}
    expect:
      released: {held-for: 10m..11m}

  - name: a job is released however often it has failed
    htcondor: 25
    for-all:
      where: JobStatus == 5 && HoldReasonCode == 3 && JobRunCount > 100 && time() - EnteredCurrentStatus > 600
      always: released

version: 1
htcondor: [8.6, 9.0, 23.0, 25]
cases:
  - {name: job, submit: remove-long-held.sub}
  - {name: system, config: remove-long-held.conf}
expect: {premature: never, hazard: never, loop: never}

tests:
  - name: removes a job after a week on hold
    trace: [{time: 10m, event: hold, HoldReasonCode: 12}]
    expect:
      removed: {held-for: 7d..7d1m}

  - name: keeps a job that its owner holds
    trace: [{time: 10m, event: hold}]
    expect: {removed: never}

  - name: keeps a job that waits and runs for longer
    workload: busy:wait=8d,duration=8d
    expect: {removed: never, completed: true}

  - name: only a job that has been held for a week is removed, and never one that its owner held
    htcondor: [8.6, 25]
    for-all:
      where: JobStatus != 5 || HoldReasonCode == 1 || time() - EnteredCurrentStatus <= 7 * 86400
      never: removed

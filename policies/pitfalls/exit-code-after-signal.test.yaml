version: 1
submit: exit-code-after-signal.sub
htcondor: [8.6, 9.0, 23.0, 25]

tests:
  - name: a killed job leaves the queue as if it had succeeded
    htcondor: [23.0, 25]
    workload: killed
    expect: {held: never, completed: true, hazard: undefined}

  - name: old releases hold it, but for a broken policy
    htcondor: [8.6, 9.0]
    workload: killed
    expect: {held: {code: 5}}

  - name: exit codes work, so the fault is easy to miss
    cases:
      - {name: failure, workload: crashes, expect: {held: {code: 3}}}
      - {name: success, workload: short, expect: {held: never}}

  - name: no job without an exit code is held
    htcondor: 25
    for-all:
      where: ExitBySignal && isUndefined(ExitCode)
      never: held

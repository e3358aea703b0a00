version: 1
submit: hold-on-failed-exit.sub
htcondor: [8.6, 9.0, 23.0, 25]
expect: {premature: never, hazard: never, loop: never}

tests:
  - name: holds a job that exits with an error
    workload: crashes
    sweep: true
    expect:
      held: {code: 3, subcode: 3, reason: Exited with code 1}

  - name: holds a job that dies on a signal
    workload: killed
    expect:
      held: {code: 3, subcode: 3, reason: Died on signal 9}

  - name: lets a job that succeeds go
    workload: short
    expect: {held: never, completed: {exit-code: 0}}

  - name: a job that succeeds is never held
    htcondor: [8.6, 25]
    for-all:
      where: ExitBySignal =?= false && ExitCode =?= 0
      never: held

  - name: the rule is never undefined
    htcondor: [8.6, 25]
    for-all:
      never: undefined

version: 1
htcondor: [8.6, 9.0, 23.0, 25]
cases:
  - {name: job, submit: too-many-restarts.sub}
  - {name: system, config: too-many-restarts.conf}
workload: crashes:duration=1m
start-delay: 2m
expect: {premature: never, hazard: never, loop: never}

tests:
  - name: ends an endless retry at the eleventh start
    job: {OnExitRemove: false}
    expect:
      requeued: {times: 10}
      held: {subcode: 2, reason: more than 10 times}

  - name: lets the tenth attempt finish
    job: {OnExitRemove: {expression: NumJobStarts >= 10}}
    expect: {started: {times: 10}, held: never, completed: true}

  - name: no job is held within ten starts
    htcondor: [8.6, 25]
    for-all:
      where: (JobRunCount > 10) =!= true
      never: held

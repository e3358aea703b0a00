version: 1
htcondor: [8.6, 9.0, 23.0, 25]
cases:
  - {name: job, submit: low-cpu.sub}
  - {name: system, config: low-cpu.conf}
expect: {premature: never, hazard: never, loop: never}

tests:
  - name: holds a sleeping job once the warm-up is over
    trace: traces/sleeping.csv
    expect:
      held: {run-time: 1h..1h1m, subcode: 1, reason: fifth of the requested CPU}

  - name: leaves a busy job alone
    trace: traces/busy.csv
    faults: stale-first-sample
    expect: {held: never, completed: true}

  - name: the line is at a fifth of the requested cores, system time included
    job: {RequestCpus: 4}
    cases:
      - {name: under, workload: "busy:cores=0.7,duration=65m", expect: {held: true}}
      - {name: over, workload: "busy:cores=1,system=0.5,duration=65m", expect: {held: never}}

  - name: leaves jobs with missing figures alone
    workload: busy:duration=65m
    expect: {held: never}
    cases:
      - {name: Docker, faults: docker-no-usage}
      - {name: interactive, faults: untracked-session}

  - name: does not count a wait in the queue or a slow transfer
    start-delay: 2h
    trace:
      - {time: 10m, RemoteUserCpu: 600, event: evict}
      - {attempt: 2, time: -5m, event: input-start}
      - {time: 10m, RemoteUserCpu: 600}
    expect: {held: never, completed: true}

  - name: no job is held in its first hour
    htcondor: [8.6, 25]
    for-all:
      where: time() - JobCurrentStartDate <= 3600
      never: held

  - name: the rule is never an error
    htcondor: [8.6, 25]
    for-all:
      never: error

version: 1
htcondor: [8.6, 9.0, 23.0, 25]
cases:
  - {name: job, submit: cpu-over-request.sub}
  - {name: system, config: cpu-over-request.conf}
expect: {premature: never, hazard: never, loop: never}

tests:
  - name: holds a job on four times its cores once the warm-up is over
    workload: multi-core
    start-delay: 5m
    expect:
      held: {run-time: 30m..31m, subcode: 101, reason: raise request_cpus}

  - name: the line is at one and a half times the request, system time included
    job: {RequestCpus: 4}
    cases:
      - {name: over, workload: "busy:cores=7,system=0.5,duration=40m", expect: {held: true}}
      - {name: under, workload: "busy:cores=5.5,duration=40m", expect: {held: never}}

  - name: leaves jobs with missing figures alone
    workload: busy:duration=40m
    expect: {held: never}
    cases:
      - {name: Docker, faults: docker-no-usage}
      - {name: interactive, faults: untracked-session}

  - name: a job whose last report is over the line
    trace:
      - {time: 31m, RemoteUserCpu: 1860}
      - {time: 34m, RemoteUserCpu: 4000}
    cases:
      - {name: finishes if the exit status comes with it, htcondor: 8.6, expect: {held: never, completed: true}}
      - {name: is held if the report comes first, htcondor: [9.0, 23.0, 25], expect: {held-at-exit: true}}

  - name: no job is held in its first half hour
    htcondor: [8.6, 25]
    for-all:
      where: time() - JobCurrentStartDate <= 1800
      never: held

  - name: no job is held while it keeps within its cores
    htcondor: [8.6, 25]
    for-all:
      where: RemoteUserCpu + RemoteSysCpu <= RequestCpus * (time() - JobCurrentStartDate)
      never: held

version: 1
submit: memory-undefined.sub

tests:
  - name: 9.0 holds every job before it executes
    htcondor: 9.0
    workload: busy
    expect: {started: never, held: {code: 5}}

  - name: a job that kept within its request is held while it waits to run again
    htcondor: [8.6, 23.0, 25]
    start-delay: [2, 5m]
    trace:
      - {time: 0, ResidentSetSize: 2050000}
      - {time: 10m, event: evict}
      - {attempt: 2, time: 10m}
    expect: {held: {code: 3}, premature: true}

  - name: 9.0 holds every running job that has not yet reported its memory
    htcondor: 9.0
    for-all:
      where: JobStatus == 2 && isUndefined(MemoryUsage)
      always: held

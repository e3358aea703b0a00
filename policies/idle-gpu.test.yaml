version: 1
htcondor: [8.6, 9.0, 23.0, 25]
cases:
  - {name: job, submit: idle-gpu.sub}
  - {name: system, config: idle-gpu.conf}
job: {RequestGPUs: 1}
expect: {premature: never, hazard: never, loop: never}

tests:
  - name: holds a job with an idle GPU once the warm-up is over
    workload: idle-gpu
    expect:
      held: {run-time: 2h..2h1m, subcode: 4, reason: GPUs are idle}

  - name: the line is at a twentieth of the requested GPUs
    job: {RequestGPUs: 4}
    cases:
      - {name: under, workload: "busy:gpu=0.04,duration=125m", expect: {held: true}}
      - {name: over, workload: "busy:gpu=0.06,duration=125m", expect: {held: never}}

  - name: leaves a job alone whose machine does not monitor GPUs
    trace: [{time: 125m, RemoteUserCpu: 7500}]
    assume: unmeasured-attribute
    expect: {held: never, completed: true}

  - name: does not count a wait in the queue or a slow transfer
    start-delay: 3h
    trace:
      - {time: 0, GPUsAverageUsage: 0.0}
      - {time: 10m, event: evict}
      - {attempt: 2, time: -5m, event: input-start}
      - {time: 10m}
    expect: {held: never, completed: true}

  - name: no job is held in its first two hours
    htcondor: [8.6, 25]
    for-all:
      where: time() - JobCurrentStartDate <= 7200
      never: held

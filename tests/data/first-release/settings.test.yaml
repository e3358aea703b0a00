version: 1
submit: job.sub
config: [limit.conf]
htcondor: [9.0, 25.7.2]
macros: {LIMIT: 7200}
job: {RequestCpus: 2, Owner: alice, RequestDisk: {expression: 1024 * 1024}}
start-delay: [2, 5]
schedd-phase: 10
sample-age: 5
submit-time: 2026-01-03 18:00:00
tests:
  - name: every kind of expectation
    workload: busy:duration=2h
    faults: stale-first-sample
    until: 3h
    expect:
      started: {at: ..1m}
      held: {run-time: 1h..1h2m, code: 3, subcode: 0, reason: PeriodicHold, times: 1}
      released: never
      removed: never
      evicted: never
      requeued: never
      completed: never
      premature: never
      hazard: never
      blind: never
      loop: never
      held-at-exit: never
      at:
        end: {status: held}
  - name: rows and cases
    sweep: true
    trace:
      - {time: 0, ResidentSetSize: 200000}
      - {time: 10m, RemoteUserCpu: 600, ExitCode: 1}
    cases:
      - {name: exits, expect: {completed: {exit-code: 1}, stranded: never}}

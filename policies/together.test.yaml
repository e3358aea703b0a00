# The system forms in one pool, with jobs that name no requests.
version: 1
config:
  - low-cpu.conf
  - cpu-over-request.conf
  - memory-over-request.conf
  - disk-over-request.conf
  - run-time-limit.conf
  - too-many-restarts.conf
  - release-with-back-off.conf
  - retry-transfer-failures.conf
  - remove-long-held.conf
htcondor: [8.6, 9.0, 23.0, 25]
macros: {CGROUP_MEMORY_LIMIT_POLICY: none}
expect: {premature: never, hazard: never, loop: never}

tests:
  - name: a job within the allowances is left alone
    workload: busy:memory=128,disk=1G
    expect: {held: never, completed: true}

  - name: DAGMan may sleep for days
    workload: sleeping:duration=2d
    job: {JobUniverse: 7}
    expect: {held: never}

  - name: each hold keeps its own reason and subcode
    expect: {released: never, removed: true}
    cases:
      - {name: low CPU, workload: sleeping, expect: {held: {subcode: 1, reason: fifth}}}
      - {name: high CPU, workload: multi-core, expect: {held: {subcode: 101, reason: request_cpus}}}
      - {name: memory, workload: "busy:memory=200", expect: {held: {subcode: 102, reason: memory}}}
      - {name: run time, workload: "busy:duration=2d", expect: {held: {subcode: 103, reason: Ran for}}}
      - {name: disk, workload: "busy:disk=1.5G", expect: {held: {subcode: 104, reason: disk}}}

  - name: both releases still work
    trace:
      - {attempt: 1, time: 1, event: hold, HoldReasonCode: 6}
      - {attempt: 2, time: 1, event: hold, HoldReasonCode: 13}
      - {attempt: 3, time: 1m}
    expect: {released: {times: 2}, completed: true}

  - name: no rule is ever an error for a job that has started
    htcondor: [8.6, 25]
    for-all:
      where: JobRunCount > 0
      never: error

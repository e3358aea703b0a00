version: 1
submit: bound-never-moves.sub
macros: {CGROUP_MEMORY_LIMIT_POLICY: none}
workload: memory-leak
start-delay: 2m

tests:
  - name: the job is held and released for ever
    htcondor: [9.0, 25]
    expect:
      loop: true
      at: {6h: {NumJobStarts: 1, JobRunCount: 50..}}

  - name: the bound works where the job executes before it is checked
    htcondor: [8.6, 23.0]
    expect: {started: {times: 3}, stranded: true}

  - name: another hold is left alone
    trace: [{time: 1m, event: hold, HoldReasonCode: 12}]
    expect: {released: never}

  - name: no number of attempts stops the releases
    htcondor: 25
    for-all:
      where: JobStatus == 5 && HoldReasonCode == 3 && NumJobStarts == 1 && JobRunCount > 50
      always: released

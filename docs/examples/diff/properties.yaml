version: 1
config: old.conf
tests:
  - name: no running job is held in its first ten minutes
    for-all:
      where: JobStatus == 2 && time() - JobCurrentStartDate < 600
      never: held
  - name: jobs of group ops are never held
    for-all: {where: AcctGroup == "ops", never: held}
  - name: the rule is never an error
    for-all: {rule: SYSTEM_PERIODIC_HOLD, never: error}

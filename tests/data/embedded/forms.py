"""periodic_remove = CommittedTime > 1 is only documentation here."""
import textwrap

HOURS = 4
HELP = {"periodic_hold": "When to hold the job", "periodic_hold_reason": "Why it is held"}


def subscript(sub):
    sub["periodic_remove"] = "CommittedTime > 100"  # finds frozen-attribute


def keyword():
    return Job(name="a", periodic_remove="CommittedTime > 101")  # finds frozen-attribute


def lines(limit):
    text = [
        "executable = a.sh",
        "periodic_remove = CommittedTime > %d" % limit,  # finds frozen-attribute
    ]
    text.append("queue")
    return "\n".join(text)


def in_steps(out, strict):
    rule = "JobStatus == 5 && time() - EnteredCurrentStatus > 600"
    if strict:
        rule += " || CommittedTime > 102"  # finds frozen-attribute
    out.write("periodic_remove = " + rule + "\n")


def arms(job, kind):
    if kind == "a":
        job.add_condor_cmd("periodic_remove", "CommittedTime > 103")  # finds frozen-attribute
    elif kind == "b":
        job.add_condor_cmd("periodic_remove", "MemoryUsage == undefined")  # finds undefined-comparison
    else:
        job.add_condor_cmd("periodic_remove", f"JobStatus == 5 && time() - EnteredCurrentStatus > {HOURS} * 3600")


def formatted(out, n):
    print("periodic_remove = CommittedTime > {0} && Owner == \"{1}\"".format(n, "ana"), file=out)  # finds frozen-attribute
    print("queue", file=out)


def split_writes(out):
    out.write("periodic_remove = (JobStatus == 5 && ")
    out.write("time() - EnteredCurrentStatus > 600)\n")


def dedented(args):
    return textwrap.dedent(f"""\
        executable = {args.program}
        # holdcheck ignore: frozen-attribute -- in a string
        periodic_remove = CommittedTime > {args.hours * 3600}
        periodic_hold = JobStatus == 2 && (NumJobStarts > {args.starts}
        queue {args.count}
    """)  # above 2 finds syntax-error


def ignored():
    # holdcheck ignore: frozen-attribute -- before a statement
    first = {
        "periodic_remove": "CommittedTime > 104",
    }
    second = {"periodic_remove": "CommittedTime > 105"}  # holdcheck ignore: frozen-attribute
    return first, second


def unknown(sub, extra, text):
    sub["periodic_hold"] = "(JobStatus == 2 " + extra  # finds skipped-input
    assert "periodic_hold = (" in text
    if text.startswith("periodic_release = ("):
        sub["periodic_release"] = make_release()  # finds skipped-input


def items(schedd):
    job = htcondor.Submit({"request_memory": "$(memory)", "periodic_remove": "JobStatus == 5 && NumHolds > $(most)"})
    job["periodic_remove"] += " || CommittedTime > 106"  # finds frozen-attribute


def profile(job):
    job.add_profiles(CONDOR, key="periodic_remove", value="CommittedTime > 107")  # finds frozen-attribute


def replaced_request(job):
    job.add_condor_cmd("request_memory", "1024")
    job.add_condor_cmd("request_memory", "ifThenElse(isUndefined(MemoryUsage), 1024, 2 * MemoryUsage)")
    job.add_condor_cmd("periodic_release", "HoldReasonCode == 34 && NumJobStarts < 3")

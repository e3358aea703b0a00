"""The module, as a project that generates submit descriptions would use it."""

import doctest
import math
import re
import shutil
import unittest
from pathlib import Path

import holdcheck

try:
    import classad2
    import htcondor2
except ImportError:
    htcondor2 = None

ROOT = Path(__file__).resolve().parents[2]
FAULTY = {"executable": "work", "periodic_release": "HoldReasonCode == undefined"}
LIMITED = {"executable": "work", "periodic_hold": "JobStatus == 2 &&\n time() - EnteredCurrentStatus > 600"}


class Lint(unittest.TestCase):
    def test_every_form_of_a_description_gives_the_same_finding(self):
        text = "executable = work\nperiodic_release = HoldReasonCode == undefined\n"
        for source in (FAULTY, text, text + "queue 3\n"):
            found = [(f.rule, f.file, f.line) for f in holdcheck.lint(source) if f.severity != "note"]
            self.assertEqual(found, [("undefined-comparison", "job.sub", 2)])

    def test_the_result_is_true_only_for_faults(self):
        self.assertFalse(holdcheck.lint(ROOT / "policies/run-time-limit.sub"))
        self.assertTrue(holdcheck.lint(str(ROOT / "policies/pitfalls/low-cpu.sub")))
        self.assertIn("job.sub:2:", repr(holdcheck.lint(FAULTY)))

    def test_the_report_is_that_of_the_command(self):
        self.assertIn(" 2 | periodic_release = HoldReasonCode == undefined\n", str(holdcheck.lint(FAULTY)))

    def test_other_keywords_are_flags(self):
        with self.assertRaisesRegex(holdcheck.Error, "did you mean `--settings`"):
            holdcheck.lint(FAULTY, setings="a.yaml")

    def test_knobs_are_read_as_a_configuration(self):
        found = holdcheck.lint({"SYSTEM_PERIODIC_HOLD": "MemoryUsage == undefined"})
        self.assertEqual({f.file for f in found}, {"job.conf"})

    def test_a_macro_that_is_named_like_a_knob_does_not_make_a_configuration(self):
        self.assertEqual([f.rule for f in holdcheck.lint({"START": 5, **FAULTY})], ["undefined-comparison"])

    def test_a_value_that_ends_in_a_backslash_does_not_swallow_the_next(self):
        found = holdcheck.lint({"executable": "work", "initialdir": "C:\\work\\", **FAULTY})
        self.assertEqual((len(found), found[0].rule, found[0].line), (1, "undefined-comparison", 3))

    def test_fail_on_decides_what_is_true(self):
        warned = {"executable": "work", "periodic_remove": "CommittedTime > 3600"}
        levels = ("note", "warning", "error", "never")
        self.assertEqual([bool(holdcheck.lint(warned, fail_on=each)) for each in levels], [True, True, False, False])

    def test_unusable_input_is_an_error(self):
        with self.assertRaisesRegex(TypeError, "not `list`"):
            holdcheck.lint([FAULTY])
        with self.assertRaisesRegex(holdcheck.Error, "`output` is only for the command"):
            holdcheck.lint(FAULTY, output="report.json")
        with self.assertRaisesRegex(holdcheck.Error, "absent.sub"):
            holdcheck.lint("absent.sub")
        with self.assertRaisesRegex(holdcheck.Error, r"job\.sub:2"):
            holdcheck.simulate({"executable": "work", "periodic_hold": "1 +"})


class Simulate(unittest.TestCase):
    def test_a_run_has_its_events_and_its_chart(self):
        old, new = holdcheck.simulate(LIMITED, workload="busy", htcondor=["8.6", "25.7.2"], start_delay="1m")
        self.assertEqual([(e.kind, e.time, e.code) for e in new.events], [("execute", 60, None), ("hold", 668, 3)])
        self.assertEqual((old.htcondor, old.ending), ("8.6.13", "stranded"))
        self.assertIn("8.6.13", old.html())
        self.assertIn("&lt;svg", new._repr_html_())

    def test_a_trace_a_configuration_and_attributes_may_be_given_in_place(self):
        (run,) = holdcheck.simulate(
            trace="time,RemoteUserCpu\n0,0\n900,900\n",
            config={"SYSTEM_PERIODIC_REMOVE": 'Owner == "a \\"b\\"" && RemoteUserCpu > $(LIMIT)'},
            macros={"LIMIT": 100},
            attributes={"Owner": 'a "b"'},
        )
        self.assertEqual((run.ending, run.events[-1].time), ("removed", 310))

    def test_configurations_are_merged_and_a_value_may_have_several_lines(self):
        transform = {"JOB_TRANSFORM_NAMES": "Cap", "JOB_TRANSFORM_Cap": "REQUIREMENTS true\nSET Cap 600"}
        rule = "SYSTEM_PERIODIC_HOLD = JobStatus == 2 && time() - EnteredCurrentStatus > Cap"
        (run,) = holdcheck.simulate(workload="busy", config=[transform, rule])
        self.assertEqual((run.events[-1].time, run.events[-1].code), (610, 26))

    def test_assumptions_are_data(self):
        (run,) = holdcheck.simulate(LIMITED, workload="memory-spike:at=10")
        self.assertIn("memory-limit", [a.name for a in run.assumptions])


class Others(unittest.TestCase):
    def test_evaluate(self):
        self.assertEqual(holdcheck.evaluate("-x / 2", {"x": 5}).value, -2)
        self.assertEqual(holdcheck.evaluate("strcat(a, TARGET.b)", {"a": 'x"'}, target={"b": 1}).value, 'x"1')
        self.assertEqual(holdcheck.evaluate("time()", now=1700000000).value, 1700000000)
        self.assertEqual(holdcheck.evaluate("8.0 / 0", {}), holdcheck.Value("error", "error"))
        self.assertTrue(math.isnan(holdcheck.evaluate("0.0 / 0").value))

    def test_a_value_is_true_only_if_it_is_true_or_a_number_other_than_zero(self):
        texts = ("2 > 1", "3", "1 > 2", "0", "undefined", "1 / 0", '"text"')
        self.assertEqual([text for text in texts if holdcheck.evaluate(text)], ["2 > 1", "3"])

    def test_any_string_comes_back_as_it_went(self):
        for text in ("a\\b", "ends in \\", 'two\nlines, "quoted"', "\u00e9"):
            self.assertEqual(holdcheck.evaluate("a", {"a": text}).value, text)
        (run,) = holdcheck.simulate({"periodic_hold": "size(A) == 3"}, workload="busy", attributes={"A": "a\\b"})
        self.assertEqual(run.ending, "stranded")

    def test_the_manual_shows_what_the_module_gives(self):
        for page in ("python.md", "workflow-tool.md"):
            blocks = re.findall(r"```pycon\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)
            examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page, page, 0)
            self.assertEqual(doctest.DocTestRunner(verbose=False).run(examples), (0, len(examples.examples)))
            self.assertTrue(examples.examples)

    def test_explain(self):
        (job,) = holdcheck.explain(ROOT / "docs/examples/held.ad")
        self.assertEqual((job.job, job.status, job.premature), ("18.0", "held", True))
        self.assertIn("releases it", job.next)
        ads = [{"ClusterId": 1, "ProcId": number, "JobStatus": 5} for number in (0, 1)]
        self.assertEqual([each.job for each in holdcheck.explain(ads)], ["1.0", "1.1"])
        self.assertEqual(holdcheck.explain([]), [])

    @unittest.skipUnless(shutil.which("z3"), "needs z3")
    def test_diff(self):
        old = {"SYSTEM_PERIODIC_HOLD": "NumJobStarts > 3"}
        self.assertEqual(holdcheck.diff(old, {"SYSTEM_PERIODIC_HOLD": "NumJobStarts >= 4"}).verdict, "same")
        changed = holdcheck.diff(old, {"SYSTEM_PERIODIC_HOLD": "NumJobStarts > 4"})
        self.assertEqual((bool(holdcheck.diff(old, old)), bool(changed)), (False, True))
        self.assertEqual((changed.verdict, changed.differences[0].ad["NumJobStarts"]), ("different", "4"))


@unittest.skipUnless(htcondor2, "needs HTCondor's own modules")
class HTCondorObjects(unittest.TestCase):
    def test_a_submit_object(self):
        self.assertEqual([f.rule for f in holdcheck.lint(htcondor2.Submit(FAULTY))], ["undefined-comparison"])
        job = htcondor2.Submit(
            "executable = work\n+Limit = $(n)\nperiodic_hold = NumJobStarts > Limit\nqueue n in 0, 5"
        )
        self.assertEqual(holdcheck.simulate(job, workload="busy")[0].ending, "stranded")
        self.assertEqual(holdcheck.simulate(job, workload="busy", proc=1)[0].ending, "completed")

    def test_queue_rows_on_several_lines(self):
        job = htcondor2.Submit("periodic_hold = NumJobStarts > $(n)\nqueue n,name from (\n0 a b\n5 c\n)\n")
        endings = [holdcheck.simulate(job, workload="busy", proc=number)[0].ending for number in (0, 1)]
        self.assertEqual(endings, ["stranded", "completed"])

    def test_values_that_python_takes_for_others(self):
        ad = classad2.parseOne('[a = undefined; b = absTime("2024-01-01T00:00:00Z")]')
        self.assertEqual([holdcheck.evaluate(name, ad).type for name in "ab"], ["undefined", "abstime"])
        self.assertEqual(holdcheck.evaluate("a", {"a": htcondor2.JobStatus.HELD}).value, 5)

    def test_a_class_ad(self):
        ad = classad2.parseOne((ROOT / "docs/examples/held.ad").read_text())
        self.assertTrue(holdcheck.explain(ad)[0].premature)
        self.assertEqual(holdcheck.evaluate("a", {"a": classad2.ExprTree("b + 1"), "b": 1}).value, 2)
        self.assertEqual(holdcheck.evaluate(classad2.ExprTree("1 + 2")).value, 3)

"""`cutcp compare`, on files that release 1.0 wrote."""

import csv
import json
from xml.etree import ElementTree

from support import SOURCE, ProgramTest

RECORDED = [SOURCE / "tests" / "cli" / "recorded" / f"run{n}.json" for n in (1, 2)]
VIEWS = ["--html", "out.html", "--json", "out.json", "--markdown", "out.md", "--csv", "out.csv"]


class Compare(ProgramTest):
    def variant(self, name, factor=1.0, device=None, **fields):
        """Writes the first recorded run again, slower by a factor and with other fields."""
        report = {**json.loads(RECORDED[0].read_text()), **fields}
        for result in report["results"]:
            result["device"]["name"] = device or result["device"]["name"]
            for times in (result["kernel_seconds"], result["solve_seconds"]):
                times["samples"] = [factor * sample for sample in times["samples"]]
        (self.folder / name).parent.mkdir(exist_ok=True)
        return self.write(name, json.dumps(report))

    def test_a_doubtful_gate_says_so_and_fails_only_if_strict(self):
        text = self.cutcp("compare", *RECORDED, "--fail-slower", 1).stdout
        self.assertIn("inside the noise", text)
        self.assertRegex(text, r"0 passed, 0 regressed, [1-9] inconclusive, 0 not tested.\n$")
        self.cutcp("compare", *RECORDED, "--fail-slower", 1, "--strict", status=1)
        self.cutcp("compare", *RECORDED, "--fail-slower", 30, "--strict")

    def test_a_fifth_slower_is_a_regression(self):
        slow = self.variant("slow.json", 1.2)
        for side in [RECORDED[0], RECORDED[0].parent, ",".join(map(str, RECORDED))]:
            text = self.cutcp("compare", side, slow, "--fail-slower", 10, "-q", status=1).stdout
            self.assertTrue(text.startswith("regressed: slow.json"), text)
        self.cutcp("compare", RECORDED[0], slow, "--fail-slower", 30)

    def test_verdicts_are_written_for_ci_with_names_as_they_are(self):
        name = "<b>\"A&B\" | ]]> 'Å'"
        sides = [RECORDED[0], self.variant("slow.json", 2, name + "\uffff\x01")]
        self.refuses("nothing to test", "compare", *sides, "--fail-slower", 5)
        self.cutcp("compare", *sides, "--fail-slower", 5, "--same-device", *VIEWS,
                   "--junit", "out.xml", status=1)
        results = len(json.loads(RECORDED[0].read_text())["results"])
        gate = json.loads(self.read("out.json"))["gate"]
        self.assertEqual(gate["counts"]["regressed"], results)
        self.assertIn(name, gate["verdicts"][0]["device"])
        self.assertAlmostEqual(gate["verdicts"][0]["checks"][0]["ratio"]["value"], 2)
        suite = ElementTree.fromstring(self.read("out.xml")).find("testsuite")
        self.assertEqual(len(suite.findall("testcase/failure")), results)
        self.assertEqual(suite.get("failures"), str(results))
        self.assertIn(name, suite.find("testcase").get("name"))
        self.assertEqual(self.read("out.md").decode().count("| regressed |"), results)

    def test_a_classic_row_that_release_1_0_skipped_is_no_regression(self):
        report = json.loads((SOURCE / "tests/bench/measure/released/result.json").read_text())
        self.write("with.json", json.dumps(report))
        report["results"] = [r for r in report["results"] if r["kernel"]["name"] != "classic"]
        self.write("lost.json", json.dumps(report))
        report["results"][-1]["notes"] = ["classic was skipped: about 7.14 s a solve"]
        self.write("skipped.json", json.dumps(report))
        self.cutcp("compare", "with.json", "skipped.json", "--fail-slower", 5)
        self.cutcp("compare", "with.json", "lost.json", "--fail-slower", 5, status=1)

    def test_a_history_goes_by_date_and_not_by_name(self):
        for day in range(1, 31):
            self.variant(f"nights/{day * 7 % 31}.json", 1.1 if day >= 12 else 1,
                         date=f"2030-01-{day:02}T02:00:00Z", label=f"build {day}")
        text = self.cutcp("compare", "--history", "nights", *VIEWS).stdout
        self.assertIn("step from 2030-01-12T02:00:00Z, label “build 12”, driver", text)
        [series, *_] = json.loads(self.read("out.json"))["history"]
        self.assertEqual({step["first_run"]["label"] for step in series["steps"]}, {"build 12"})

    def test_a_folder_of_nodes_is_screened(self):
        for node, factor in enumerate([1, 1.01, 0.99]):
            self.variant(f"rack/node{node}.json", factor)
        self.cutcp("compare", "rack/", "--fail-slow-device")
        self.variant("rack/node3.json", 1.3)
        self.cutcp("compare", "rack", "--fail-slow-device", *VIEWS, "--junit", "out.xml", status=1)
        slow = json.loads(self.read("out.json"))["screening"]["slow"]
        self.assertEqual({finding["host"] for finding in slow}, {"node3.json"})
        rows = csv.DictReader(self.read("out.csv").decode().splitlines())
        self.assertEqual({row["host_name"] for row in rows if row["slow"]}, {"node3.json"})
        suite = ElementTree.fromstring(self.read("out.xml")).find("testsuite")
        self.assertEqual((suite.get("tests"), suite.get("failures")), ("4", "1"))

    def test_the_shipped_results_compare(self):
        files = sorted((SOURCE / "results").glob("*.json"), reverse=True)
        text = self.cutcp("compare", *files, *VIEWS).stdout
        self.assertRegex(text, r"^Ranking on .*\n\n.*\n  1\. .*NVIDIA")
        for view in VIEWS[1::2]:
            self.assertIn("NVIDIA", self.read(view).decode())

    def test_options_that_would_do_nothing_are_refused(self):
        self.refuses("nothing to test", "compare", RECORDED[0], "--fail-slower", 5)
        self.refuses("nothing to screen", "compare", RECORDED[0], "--fail-slow-device")
        self.refuses("--strict needs --fail-slower", "compare", *RECORDED, "--strict")
        self.refuses("--junit needs", "compare", *RECORDED, "--junit", "out.xml")

    def test_other_files_are_refused(self):
        whole = RECORDED[0].read_text()
        for name, text in [("cut.json", whole[:500]), ("foreign.json", '{"benchmarks": []}'),
                           ("newer.json", '{"schema": 2, "results": []}')]:
            self.refuses(name, "compare", self.write(name, text))
        self.refuses("missing.json", "compare", "missing.json")
        deep = '{"schema": 1, "results": [], "more": ' + "[" * 100_000 + "]" * 100_000 + "}"
        self.refuses("nested too deeply", "compare", self.write("deep.json", deep))
        self.refuses("replace the input", "compare", self.variant("a.json"), "--json", "a.json")

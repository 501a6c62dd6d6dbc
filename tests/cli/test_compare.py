"""`cutcp compare`, on files that releases 1.0 and 1.1 wrote."""

import csv
import json
import shutil
from xml.etree import ElementTree

from support import SOURCE, ProgramTest

RELEASE_1_1 = SOURCE / "tests" / "bench" / "measure" / "released-1.1"
PUBLISHED = sorted((SOURCE / "results").glob("*.json"))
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

    def test_a_gate_passes_only_on_evidence(self):
        text = self.cutcp("compare", *RECORDED, "--fail-slower", 1, "-v", status=1).stdout
        self.assertIn("inside the noise", text)
        self.assertRegex(text, r"0 passed, 0 regressed, [1-9] inconclusive, 0 not tested.\n$")
        self.cutcp("compare", *RECORDED, "--fail-slower", 1, "--no-strict")
        self.cutcp("compare", *RECORDED, "--fail-slower", 30, "--strict")
        for name, factor in [("a/1", 1), ("a/2", 1.1), ("b/1", 1.5), ("b/2", 1.65)]:
            self.variant(name + ".json", factor)
        self.cutcp("compare", "a", "b", "--fail-slower", 5, status=1)
        self.variant("both/1.json")
        self.variant("both/2.json", device="GPU")
        text = self.cutcp("compare", "both", "a/1.json", "--fail-slower", 30, status=1).stdout
        self.assertIn("this side lacks the device", text)

    def test_the_chart_keeps_names_as_text(self):
        name = "<b>A&B</b> Å"
        self.cutcp("compare", RECORDED[0], self.variant("b.json", 2, name), "--svg", "out.svg")
        chart = ElementTree.fromstring(self.read("out.svg"))
        self.assertIn(name, "".join(chart.itertext()))
        first, second = (float(bar.get("width")) for bar in chart.findall("{*}rect[@x]"))
        self.assertAlmostEqual(first / second, 2, 2)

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

    def test_a_classic_row_that_release_1_0_skipped_is_judged_by_its_estimate(self):
        report = json.loads((SOURCE / "tests/bench/measure/released/result.json").read_text())
        for result in report["results"]:
            if result["kernel"]["name"] == "classic":  # It was wrong on purpose.
                result.update(verified=True, verification={}, kernel_seconds={"samples": [0.01]},
                              solve_seconds={"samples": [0.01]})
        self.write("with.json", json.dumps(report))
        report["results"] = [r for r in report["results"] if r["kernel"]["name"] != "classic"]
        self.write("lost.json", json.dumps(report))
        report["results"][-1]["notes"] = ["classic was skipped: about 7.14 s a solve"]
        self.write("slow.json", json.dumps(report))
        report["results"][-1]["notes"] = ["classic was skipped: about 7.14 ms a solve"]
        self.write("skipped.json", json.dumps(report))
        self.cutcp("compare", "with.json", "skipped.json", "--fail-slower", 5, "--no-strict")
        for name in ["lost.json", "slow.json"]:
            self.cutcp("compare", "with.json", name, "--fail-slower", 5, "--no-strict", status=1)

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

    def test_an_unreadable_file_in_a_rack_is_a_finding_for_its_node(self):
        for node, factor in enumerate([1, 1.01, 1.3]):
            self.variant(f"rack/node{node}.json", factor)
        self.write("rack/node3.json", RECORDED[0].read_text()[:500])
        self.write("rack/node4.json", '{"schema": 1, "results": []}')
        for sides in [["rack"], [f"rack/node{node}.json" for node in range(5)]]:
            done = self.cutcp("compare", *sides, "--fail-slow-device", *VIEWS, status=1)
            self.assertRegex(done.stdout, r"slow: .*node3.json.*truncated")
            slow = json.loads(self.read("out.json"))["screening"]["slow"]
            self.assertEqual({finding["host"][-10:] for finding in slow},
                             {"node2.json", "node3.json", "node4.json"})
        self.assertIn("warning: rack/node3.json", self.cutcp("compare", "rack").stderr)
        self.refuses("truncated", "compare", RECORDED[0], "rack", "--fail-slower", 5)
        self.refuses("node9.json", "compare", "rack/node0.json", "rack/node9.json", "--nodes")
        self.cutcp("compare", "rack/node3.json", "--nodes", status=2)

    def test_a_gpu_that_throttled_in_the_burn_in_fails_the_screening_and_the_gate(self):
        report = json.loads((SOURCE / "results" / "nvidia-h100-sustained.json").read_text())
        (self.folder / "rack").mkdir()
        for node in "ab":
            self.write(f"rack/{node}.json", json.dumps(report))
        self.cutcp("compare", "rack", "--fail-slow-device")
        load = report["results"][0]["sustained"]
        for interval in load["series"][len(load["series"]) // 2:]:
            interval["solves_per_second"] *= 0.4
        load["pairs_per_second"] *= 0.7
        self.write("rack/c.json", json.dumps(report))
        text = self.cutcp("compare", "rack", "--fail-slow-device", "-q", status=1).stdout
        self.assertRegex(text, r"^slow: NVIDIA H100 .* on c.json: .* sustained time \+1\d\d")
        self.cutcp("compare", "rack/a.json", "rack/c.json", "--fail-slower", 10, status=1)

    def leaderboard(self, *files):
        """The models in order of rank, and the reasons of all results that have none."""
        self.cutcp("compare", *files, *VIEWS)
        comparison = json.loads(self.read("out.json"))
        section = comparison["sections"][comparison["leaderboard"]]
        self.assertEqual(section["title"], "water:100")
        devices = [section["measurements"][row["best"]]["device"] for row in section["models"]]
        return ([comparison["devices"][device]["model_name"] for device in devices],
                {result["why_unranked"] for section in comparison["sections"]
                 for result in section["measurements"]} - {""})

    def test_the_published_results_are_all_ranked_with_each_model_once(self):
        models, unranked = self.leaderboard(*PUBLISHED)
        self.assertEqual((len(models), unranked), (len(set(models)), set()))
        self.assertIn("NVIDIA H100 80GB HBM3", models)
        for view in VIEWS[1::2]:
            self.assertIn("NVIDIA", self.read(view).decode())
        # One's own small runs do not displace them.
        run = (RELEASE_1_1 / "runs" / "before.json").read_text()
        small = [self.write(f"mine{i}.json", run.replace("EPYC", f"EPYC {i}")) for i in range(9)]
        self.assertEqual(self.leaderboard(*small, *PUBLISHED), (models, set()))

    def test_a_cpu_that_claims_to_beat_the_gpus_gets_no_rank(self):
        honest, _ = self.leaderboard(*PUBLISHED)
        for speedup, pairs, reason in [(1000, 1, "of the device's limit"), (1, 3, "it counts")]:
            report = json.loads((SOURCE / "results" / "pocl-xeon.json").read_text())
            for result in report["results"]:
                result["device"]["name"] = "forged"
                result["workload"]["pairs"] *= pairs
                times = result["kernel_seconds"]
                times["samples"] = [sample / speedup for sample in times["samples"]]
            models, unranked = self.leaderboard(
                self.write("forged.json", json.dumps(report)), *PUBLISHED)
            self.assertEqual(models, honest)
            self.assertTrue(unranked and all(reason in why for why in unranked), unranked)

    def assert_keeps(self, old, new, place):
        """Checks that `new` has every key and value of `old`. Words for people may change."""
        self.assertIs(type(new), type(old), place)
        if isinstance(old, dict):
            self.assertLessEqual(old.keys(), new.keys(), place)
            for key in old.keys() - {"notes"}:
                self.assert_keeps(old[key], new[key], f"{place}.{key}")
        elif isinstance(old, list):
            # A gate now also checks the sustained time.
            self.assertEqual(len(new), len(old) + place.endswith("checks"), place)
            for first, second in zip(old, new):
                self.assert_keeps(first, second, place)
        elif place.endswith((".low", ".high")):  # The interval now never rewards a slower run.
            self.assertGreater(new, 0)
        elif isinstance(old, float):
            self.assertAlmostEqual(new / old, 1, msg=place)
        elif isinstance(old, str):
            self.assertEqual(new, old.replace("pthread-skylake-avx512-AMD EPYC",
                                              "AMD EPYC (2 cores on PoCL 3.1)"), place)
        else:
            self.assertEqual(new, old, place)

    def test_comparisons_keep_every_key_and_value_of_release_1_1(self):
        shutil.copytree(RELEASE_1_1 / "runs", self.folder, dirs_exist_ok=True)
        for name, status, words in [
            ("gate", 0, "after.json --fail-slower 1000 --no-strict"),
            ("history", 0, "after.json --history"),
            ("screening", 1, "slow.json skipped.json wrong.json failed.json --fail-slow-device"),
        ]:
            done = self.cutcp("compare", "before.json", *words.split(), "--json", "-",
                              status=status)
            self.assert_keeps(json.loads((RELEASE_1_1 / f"comparisons/{name}.json").read_text()),
                              json.loads(done.stdout), name)

    def assert_holds(self, old, new, place):
        """The new comparison may only have more keys."""
        if isinstance(old, dict):
            for key in old.keys() - {"version"}:
                self.assert_holds(old[key], new[key], f"{place}.{key}")
        elif isinstance(old, list):
            for first, second in zip(old, new, strict=True):
                self.assert_holds(first, second, place)
        else:
            self.assertAlmostEqual(new, old, msg=place)

    def test_comparisons_keep_every_key_and_value_of_release_1_2(self):
        released = RELEASE_1_1.with_name("released-1.2")
        shutil.copytree(released / "runs", self.folder, dirs_exist_ok=True)
        for name, words in [("gate", "--fail-slower 1000 --no-strict"), ("history", "--history")]:
            done = self.cutcp("compare", "before.json", "after.json", *words.split(), "--json", "-")
            self.assert_holds(json.loads((released / f"comparisons/{name}.json").read_text()),
                              json.loads(done.stdout), name)

    def test_views_name_only_the_folders_that_tell_the_sides_apart(self):
        sides = []
        for side in ("old", "new"):
            (self.folder / "secret" / side / "runs").mkdir(parents=True)
            sides.append(shutil.copy(RECORDED[0], self.folder / "secret" / side / "runs"))
        edited = RELEASE_1_1.with_name("released-1.2") / "runs" / "edited.json"
        for view in ("--html", "--markdown", "--json", "--csv"):
            text = self.cutcp("compare", *sides, view, "-").stdout
            self.assertEqual("new/run1.json" in text, view in ("--html", "--json"), view)
            self.assertNotRegex(text, f"secret|runs/|{self.folder.name}")
        self.assertNotIn("work/kernels", self.cutcp("compare", edited, "--html", "-").stdout)

    def test_a_view_does_not_replace_a_result_file(self):
        shutil.copy(RECORDED[0], self.folder)
        for view in ("--html", "--json"):
            self.refuses("would replace a result file", "compare", view, "run1.json", RECORDED[1])
        self.assertEqual(self.read("run1.json"), RECORDED[0].read_bytes())

    def test_options_that_would_do_nothing_are_refused(self):
        self.refuses("nothing to test", "compare", RECORDED[0], "--fail-slower", 5)
        self.refuses("need --fail-slower", "compare", *RECORDED, "--strict")
        self.refuses("--workload water:9", "compare", *RECORDED, "--workload", "water:9")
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

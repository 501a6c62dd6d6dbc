"""Outputs that go to standard output, and inputs that come from standard input."""

import csv
import json
import shlex

from support import BIN, SOURCE, ProgramTest, fault, pqr_text

RUN = SOURCE / "tests" / "cli" / "recorded" / "run1.json"
IONS = pqr_text([(0, 0, 0, 1), (3, 0, 0, -1)])


class Streams(ProgramTest):
    def shell(self, line, **options):
        """Runs cutcp with the shell's redirections."""
        return self.execute(["bash", "-c", f"{shlex.quote(str(BIN / 'cutcp'))} {line}"], **options)

    def test_standard_output_gets_the_files_bytes_and_nothing_else(self):
        self.write("ions.pqr", IONS)
        run = shlex.quote(str(RUN))
        for line, name in [
            ("map ions.pqr -o", "a.dx"),
            ("frames ions.pqr --mean", "a.dx"),
            ("points ions.pqr --atoms 1 -o", "a.csv"),
            ("generate water:6 -o", "a.pqr"),
            ("-i ions.pqr -o", "a.dat"),
            ("devices --json", "a.json"),
            *[(f"compare {run} {run} --fail-slower 50 --{view}", "a.txt")
              for view in ["json", "csv", "html", "markdown", "junit"]],
        ]:
            with self.subTest(line):
                first_word = self.shell(f"{line} {name}").stdout.split()[0]
                self.assertIn(first_word, self.shell(f"{line} - | cat > piped").stderr)
                self.assertEqual(self.read("piped"), self.read(name))
                self.assertNotIn("-", self.files())

    def test_bench_keeps_its_table_and_a_kernels_trace_out_of_its_file(self):
        trace = ["--smoke", "--kernel", "classic", "--build-options=-DTRACE_POINT=3,4,5"]
        for words in [["--json", "-"], ["--json", "/dev/stdout", "--in-process"]]:
            done = self.cutcp("bench", *trace, *words)
            self.assertTrue(json.loads(done.stdout)["results"][0]["verified"])
            self.assertRegex(done.stderr, r"(?s)point 3,4,5: charge.*kernel time")
        [row] = csv.DictReader(self.cutcp("bench", *trace, "--csv", "-").stdout.splitlines())
        self.assertEqual(row["verified"], "true")

    def test_a_wrong_map_does_not_reach_standard_output(self):
        done = self.cutcp("map", "water:20", "--cutoff", 12, "--no-periodic", "--padding", 0.5,
                          "--device-memory", "200K", "--verify", "-o", "-",
                          status=1, env=fault("idle 4"))
        self.assertEqual(done.stdout, "")

    def test_standard_output_holds_one_file(self):
        self.refuses("twice", "bench", "--smoke", "--json", "-", "--csv", "-")
        self.refuses("twice", "compare", RUN, "--json", "-", "--html", "/dev/stdout")
        self.refuses("--every", "frames", "water:6", "--mean", "-", "--every", 1)
        done = self.shell("generate water:6 -o - >/dev/full", status=3)
        self.assertIn("cannot write", done.stderr)

    def test_a_pipeline_reads_and_writes_the_streams(self):
        self.assertIn("gridpositions", self.cutcp("map", "-", "-o", "-", stdin=IONS).stdout)

    def test_a_redirected_input_is_not_overwritten(self):
        for name in ["in.pqr", "in.dx", "at.csv"]:
            self.write(name, IONS)
        (self.folder / "link").symlink_to("in.pqr")
        for line in ["-i - -o in.pqr < in.pqr", "-i - -o link < in.pqr", "map - -o in.dx < in.dx",
                     "frames - --mean ./in.dx < in.dx", "bench - --smoke --json in.pqr < link",
                     "points - --atoms 1 -o in.pqr < in.pqr",
                     "points in.pqr --at - -o at.csv < at.csv",
                     "map - -o - < in.pqr >> in.pqr", "map in.pqr -o - >> in.pqr"]:
            with self.subTest(line):
                self.assertIn("would replace the input", self.shell(line, status=2).stderr)
        for name in ["in.pqr", "in.dx", "at.csv"]:
            self.assertEqual(self.read(name).decode(), IONS)
        self.write("old.dx", "older")
        self.shell("map in.pqr -o old.dx < old.dx")  # Standard input is not read here.

    def test_a_piped_input_is_not_overwritten(self):
        self.write("ions.txt", IONS)
        self.write("at.csv", "x,y,z\n1,2,3\n")
        for line in ["-i <(cat ions.txt) -o ions.txt",
                     "points - --atoms 1 -o ions.txt < <(cat ions.txt)",
                     "points ions.txt --at - -o at.csv < <(cat at.csv)",
                     "points ions.txt --at <(tail -1 at.csv) -o at.csv"]:
            with self.subTest(line):
                self.assertIn("would replace a file", self.shell(line, status=2).stderr)
        self.assertEqual(self.read("ions.txt").decode(), IONS)
        self.assertEqual(self.read("at.csv"), b"x,y,z\n1,2,3\n")
        for _ in range(2):
            self.shell("points ions.txt --at <(cat at.csv) -o out.csv")

    def test_csv_under_a_maps_extension_gets_a_warning(self):
        for command in [["bench", "--smoke"], ["compare", RUN]]:
            for name in ["a.dx", "a.MRC", "a.cube.gz"]:
                self.assertIn(f"warning: '{name}' gets a CSV table",
                              self.cutcp(*command, "--csv", name).stderr)
                self.assertTrue(self.read(name).startswith(b"label,"))
            self.assertEqual(self.cutcp(*command, "--csv", "a.dx.csv").stderr, "")

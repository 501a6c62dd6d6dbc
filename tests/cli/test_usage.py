"""Help, and the one-line refusal of bad command lines."""

import json
import re

from support import ProgramTest, pqr_text

COMMANDS = ["map", "frames", "bench", "compare", "tune", "devices", "generate"]


class Help(ProgramTest):
    def test_each_command_is_listed_and_has_an_example(self):
        overview = self.cutcp("--help").stdout
        for command in COMMANDS:
            self.assertRegex(overview, rf"\n  {command} +\w")
            text = self.cutcp(command, "--help").stdout
            self.assertIn(f"Examples:\n  cutcp {command} ", text)
            self.assertEqual(text, self.cutcp("help", command).stdout)

    def test_examples_use_only_listed_options(self):
        for command in COMMANDS:
            options, examples = self.cutcp(command, "--help").stdout.split("Examples:")
            for option in re.findall(r"--[a-z-]+", examples):
                self.assertRegex(options, rf"\n +(-\w, )?{option}\b")

    def test_version_tells_the_optional_parts(self):
        self.assertRegex(self.cutcp("--version").stdout,
                         r"^cutcp \d+\.\d+\.\d+\n.*NetCDF-4: (yes|no)\nMPI.*: (yes|no)\n$")

    def test_no_command_is_bad_usage(self):
        self.assertIn("Commands:", self.cutcp(status=2).stderr)

    def test_slips_get_a_suggestion(self):
        self.refuses("try `cutcp bench`", "benhc")
        self.refuses("try `cutcp bench`", "benchmark")
        self.refuses("try `cutcp map a.pqr`", "a.pqr")
        self.refuses("try --cutoff", "map", "water:8", "--cutof", "8")
        self.refuses("try --cutoff", "map", "water:8", "-cutoff", "8")
        self.refuses("see `cutcp map --help`", "map", "water:8", "--frobnicate")
        self.refuses("start with a command", "--quiet", "map", "water:8")
        self.assertEqual(self.files(), [])


class Refusals(ProgramTest):
    def test_values(self):
        for cause, words in [
            ("--cutoff must be from 1 to 100", "--cutoff 0.5"),
            ("--cutoff takes a number", "--cutoff 1,5"),
            ("--cutoff takes a number", "--cutoff 12abc"),
            ("--cutoff takes a number", "--cutoff nan"),
            ("missing an argument", "--cutoff"),
            ("--spacing must be", "--spacing 11"),
            ("--padding must be", "--padding -1"),
            ("--exclusion must be from 0 to 12", "--cutoff 12 --exclusion 13"),
            ("together", "--origin 0,0,0"),
            ("three numbers", "--origin 0,0 --counts 1,1,1"),
            ("whole numbers", "--origin 0,0,0 --counts 1.5,1,1"),
            ("--counts must be", "--origin 0,0,0 --counts 0,1,1"),
            ("--padding has no meaning", "--origin 0,0,0 --counts 1,1,1 --padding 2"),
            ("one of auto, classic, tiled, vector, reference", "--kernel fast"),
            ("--precision takes", "--precision half"),
            ("--units takes", "--units furlong"),
            ("--dielectric must be", "--dielectric 0"),
            ("--dielectric must be", "--dielectric 1e-40"),
            ("--slice takes", "--slice w=1"),
            ("--slice", "--slice z=500 -o a.png"),
            ("--work-group takes a whole number", "--work-group 0"),
            ("these can: 16, 32, 64", "--kernel tiled --work-group 48"),
            ("512M or 2G", "--device-memory lots"),
            ("raise --device-memory", "--device-memory 1K"),
            ("the devices are 0: ", "--device nonesuch"),
            ("need a PQR file", "--skip-residues HOH"),
            ("one input", "water:9 water:10"),
        ]:
            with self.subTest(words):
                self.refuses(cause, "map", "water:8", *words.split())
        self.assertEqual(self.files(), [])

    def test_files(self):
        ion = self.write("ion.dat", pqr_text([(0, 0, 0, 1)]))
        self.refuses("missing.pqr", "map", "missing.pqr")
        self.refuses("no workload", "map", "water:big")
        self.refuses("cannot tell the format", "map", ion, "-o", "map.txt")
        self.refuses("nowhere/a.dx", "map", ion, "-o", "nowhere/a.dx")
        self.refuses("twice", "map", ion, "-o", "a.dx", "-o", "./a.dx")
        self.refuses("would replace the input", "map", ion, "-o", ion)
        self.refuses("would replace the input", "-i", ion, "-o", ion)
        self.refuses("nowhere/a.json", "bench", "--json", "nowhere/a.json")
        self.refuses("needs -o", "generate", "water:8")
        self.assertEqual(self.files(), [ion])

    def test_a_stray_atom_names_the_options_that_help(self):
        stray = self.write("stray.pqr", pqr_text([(0, 0, 0, 1), (52000, 52000, 52000, 1)]))
        for command in ["map", "bench"]:
            self.refuses("--origin and --counts", command, stray)

    def test_without_opencl_only_the_reference_runs(self):
        (self.folder / "none").mkdir()
        env = {"OCL_ICD_VENDORS": str(self.folder / "none"), "OCL_ICD_FILENAMES": ""}
        for words in [["devices"], ["bench"], ["map", "water:8"]]:
            self.refuses("pocl-opencl-icd", *words, status=3, env=env)
        self.cutcp("map", "water:8", "--kernel", "reference", env=env)
        self.cutcp("bench", "--smoke", "--kernel", "reference", env=env)


class Devices(ProgramTest):
    def test_table_and_file_agree(self):
        table = self.cutcp("devices", "--json", "d.json").stdout
        devices = json.loads(self.read("d.json"))["devices"]
        self.assertEqual(sum(device["default"] for device in devices), 1)
        for index, device in enumerate(devices):
            self.assertIn(f"{index}  {device['full_name']}", table)

"""cutcp points, against NumPy's own sums."""

import numpy as np

from support import ProgramTest, fault, pqr_text

CHARGES = np.array([1, -0.5, 0.25, -0.75, 0.5])
RESIDUES = ["ALA A 1", "ALA A 1", "ALA B 1", "HOH B 2", "ALA B 3"]
FRAMES = np.random.default_rng(1).uniform(0, 9, (3, 5, 3)).round(3)


def sums(point, frame, kept):
    offsets = point - FRAMES[frame - 1, kept]
    r = np.linalg.norm(offsets, axis=1)
    return [(CHARGES[kept] / r).sum(), *(CHARGES[kept] / r**3) @ offsets]


class Points(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("in.pqr", "".join(
            "MODEL\n" + "".join(f"ATOM {n} C{n} {RESIDUES[n]} {x} {y} {z} {CHARGES[n]} 1.5\n"
                                for n, (x, y, z) in enumerate(frame)) + "ENDMDL\n"
            for frame in FRAMES))
        self.write("at.csv", "x;y;z\n1,5;2;3\n-4;5;6\n")

    def rows(self, *words, name="out.csv"):
        self.cutcp("points", *words, "--verify", "-o", name)
        return np.loadtxt(self.folder / name, delimiter=",", skiprows=1, ndmin=2)

    def test_fixed_points_in_each_frame(self):
        rows = self.rows("in.pqr", "--at", "at.csv", "--step", 2)
        self.assertEqual(self.read("out.csv").splitlines()[0],
                         b"frame,point,x,y,z,potential,field_x,field_y,field_z")
        expected = [[frame, n + 1, *point, *sums(point, frame, slice(None))] for frame in (1, 3)
                    for n, point in enumerate([(1.5, 2, 3), (-4, 5, 6)])]
        np.testing.assert_allclose(rows, expected, atol=1e-6)

    def test_atoms_leave_out_themselves_or_their_residue(self):
        for what, kept in [("atom", {2: [0, 2, 4], 3: [0, 1, 4], 5: [0, 1, 2]}),
                           ("residue", {2: [2, 4], 3: [0, 1, 4], 5: [0, 1, 2]})]:
            rows = self.rows("in.pqr", "--atoms", "5,2-3", "--leave-out", what, "--first", 2,
                             "--skip-residues", "HOH")
            expected = [[frame, atom, *FRAMES[frame - 1, atom - 1],
                         *sums(FRAMES[frame - 1, atom - 1], frame, kept[atom])]
                        for frame in (2, 3) for atom in (5, 2, 3)]
            np.testing.assert_allclose(rows, expected, atol=1e-6)

    def potentials(self, *words):
        """Those of a run, and its warnings."""
        warnings = self.cutcp("points", *words, "-o", "out.csv").stderr
        rows = np.loadtxt(self.folder / "out.csv", delimiter=",", skiprows=1, ndmin=2)
        return rows[:, 5], warnings

    def test_the_unit_of_the_points_is_given_or_stated(self):
        self.write("ion.pqr", pqr_text([(0, 0, 0, 1)]))
        for text, words, distance in [("1\n0 3 4\n", "--at-units bohr", 5 * 0.52917721),
                                      ("1\n\nHe 0 3 4\n", "--at-units nm", 50),
                                      ("x,y,z\nnm,nm,nm\n0,3,4\n", "", 50),
                                      ("My site\n0 3 4\n", "", 5)]:
            with self.subTest(text=text, words=words):
                values, warnings = self.potentials("ion.pqr", "--at", self.write("at.txt", text),
                                                   *words.split())
                np.testing.assert_allclose(values, [1 / distance], 1e-6)
                self.assertEqual(warnings, "")
        self.refuses("give its unit with --at-units", "points", "ion.pqr", "-o", "out.csv", "--at",
                     self.write("at.txt", "1\n0 3 4\n"))

    def test_a_residue_is_left_out_whole_and_alone(self):
        self.write("in.pqr", "ATOM 1 O HOH 1 0.0 0.0 0.0 -0.8 1.5 WATA\n"
                             "ATOM 2 O HOH 1 4.0 0.0 0.0 -0.8 1.5 WATB\n"
                             "ATOM 3 H1 HOH 1 0.0 1.0 0.0 0.4 1.0 WATA\n"
                             "TER\n"
                             "ATOM 4 O HOH 1 0.0 0.0 8.0 -0.8 1.5 WATA\n")
        values, warnings = self.potentials("in.pqr", "--atoms", 1, "--leave-out", "residue")
        np.testing.assert_allclose(values, [-0.8 / 4 - 0.8 / 8], 1e-6)
        self.assertEqual(warnings, "")

    def test_the_summary_says_what_is_left_out(self):
        for words, shown in [([], "atom"), (["--leave-out", "residue"], "residue")]:
            run = self.cutcp("points", "in.pqr", "--atoms", 1, *words, "-o", "out.csv")
            self.assertIn(f"left out  {shown}\n", run.stdout)

    def test_units(self):
        plain = self.rows("in.pqr", "--at", "at.csv")
        rows = self.rows("in.pqr", "--at", "at.csv", "--units", "V", "--field-units", "MV/cm",
                         "--dielectric", 2, name="out.csv.gz")
        np.testing.assert_allclose(rows[:, 5:] / plain[:, 5:],
                                   [[7.19982] + [719.982] * 3] * 6, 1e-6)

    def test_the_field_follows_the_unit_of_the_potential(self):
        self.write("ion.pqr", pqr_text([(0, 0, 0, 1)]))
        self.write("two-bohr.txt", "1.0583544218 0 0")
        for units, potential, field, summary in [
            ("au", 1 / 2, 1 / 4, "potential in au, field in au\n"),
            ("mV", 13605.693, 12855.517, "field in mV per Å"),
            ("kJ/mol/e", 1312.7498, 1240.3688, "field in kJ/mol/e per Å"),
        ]:
            done = self.cutcp("points", "ion.pqr", "--at", "two-bohr.txt", "--units", units,
                              "-o", "out.csv")
            self.assertIn(summary, done.stdout)
            row = np.loadtxt(self.folder / "out.csv", delimiter=",", skiprows=1)
            np.testing.assert_allclose(row[5:7], [potential, field], 2e-6)

    def test_a_periodic_value_equals_the_maps(self):
        self.write("one.txt", "3.25 4.25 5.25")
        words = ["water:12", "--periodic", "--potential", "coulomb"]
        row, = self.rows(*words, "--at", "one.txt")
        self.cutcp("map", *words, "--origin", "3.25,4.25,5.25", "--counts", "1,1,1",
                   "--exclusion", 0, "-o", "map.npy")
        self.assertAlmostEqual(row[5], np.load(self.folder / "map.npy").item(), delta=2e-5)

    def test_a_wrong_result_is_not_written(self):
        self.refuses("points checked are wrong", "points", "in.pqr", "--at", "at.csv", "--verify",
                     "-o", "out.csv", status=1, env=fault("idle 2"))
        self.assertNotIn("out.csv", self.files())

    def test_a_table_under_the_name_of_a_map_gets_a_warning(self):
        self.assertIn("gets a CSV table",
                      self.cutcp("points", "in.pqr", "--atoms", 1, "-o", "out.dx").stderr)

    def test_mistakes(self):
        for cause, words in [
            ("either --at or --atoms", ""),
            ("--leave-out residue needs --atoms", "--at at.csv --leave-out residue"),
            ("--at-units needs --at", "--atoms 1 --at-units nm"),
            ("--at-units takes one of", "--at at.csv --at-units feet"),
            ("--atoms names 6, but there are only 5", "--atoms 4-400000000"),
            ("--skip-residues leaves", "--atoms 4 --skip-residues HOH"),
            ("not '0'", "--atoms 0"),
            ("3-2 names none", "--atoms 3-2"),
            ("frame 1: a periodic sum needs a cell", "--atoms 1 --periodic"),
            ("--cutoff does not apply", "--atoms 1 --potential coulomb --cutoff 9"),
        ]:
            with self.subTest(words):
                self.refuses(cause, "points", "in.pqr", *words.split(), "-o", "out.csv")
        self.refuses("would replace", "points", "in.pqr", "--at", "at.csv", "-o", "at.csv")
        self.assertEqual(self.files(), ["at.csv", "in.pqr"])

    def test_an_npy_table_has_the_values_of_the_csv(self):
        for name in ["p.csv", "p.npy"]:
            done = self.cutcp("points", "water:24", "--atoms", "all", "-o", name)
            self.assertEqual(done.stderr, "")
        text = np.genfromtxt(self.folder / "p.csv", delimiter=",", names=True)
        array = np.load(self.folder / "p.npy")
        self.assertEqual(array.dtype.names, text.dtype.names)
        for column in text.dtype.names:
            np.testing.assert_allclose(array[column], text[column], rtol=1e-7)

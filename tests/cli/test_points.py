"""cutcp points, against NumPy's own sums."""

import numpy as np

from support import ProgramTest, fault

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

    def test_units(self):
        plain = self.rows("in.pqr", "--at", "at.csv")
        rows = self.rows("in.pqr", "--at", "at.csv", "--units", "V", "--field-units", "MV/cm",
                         "--dielectric", 2, name="out.csv.gz")
        np.testing.assert_allclose(rows[:, 5:] / plain[:, 5:],
                                   [[7.19982] + [719.982] * 3] * 6, 1e-6)

    def test_a_periodic_value_equals_the_maps(self):
        self.write("one.txt", "3.25 4.25 5.25")
        words = ["water:12", "--periodic", "--potential", "coulomb"]
        row, = self.rows(*words, "--at", "one.txt")
        self.cutcp("map", *words, "--origin", "3.25,4.25,5.25", "--counts", "1,1,1",
                   "--exclusion", 0, "-o", "map.npy")
        self.assertAlmostEqual(row[5], np.load(self.folder / "map.npy").item(), delta=2e-5)

    def test_a_wrong_result_is_not_written(self):
        self.refuses("points checked are wrong", "points", "in.pqr", "--at", "at.csv", "--verify",
                     "-o", "out.csv", status=1, env=fault("idle 1"))
        self.assertNotIn("out.csv", self.files())

    def test_mistakes(self):
        for cause, words in [
            ("either --at or --atoms", ""),
            ("--leave-out needs --atoms", "--at at.csv --leave-out residue"),
            ("--atoms names 6, but there are only 5", "--atoms 4-400000000"),
            ("--skip-residues leaves", "--atoms 4 --skip-residues HOH"),
            ("not '0'", "--atoms 0"),
            ("3-2 names none", "--atoms 3-2"),
            ("frame 1: --periodic needs a cell", "--atoms 1 --periodic"),
            ("--cutoff does not apply", "--atoms 1 --cutoff 9"),
        ]:
            with self.subTest(words):
                self.refuses(cause, "points", "in.pqr", *words.split(), "-o", "out.csv")
        self.refuses("would replace", "points", "in.pqr", "--at", "at.csv", "-o", "at.csv")
        self.assertEqual(self.files(), ["at.csv", "in.pqr"])

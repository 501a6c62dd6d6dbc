"""Poisson-Boltzmann maps. tests/pb has the solver's accuracy."""

import numpy as np

from support import SOURCE, ProgramTest, needs_mpi, pqr_text

PB = ("--potential", "pb")
DIPOLE = [(-1, 0, 0, -1), (1, 0, 0, 1)]
POINT = ("--origin", "5,0,0", "--counts", "1,1,1")


class PoissonBoltzmann(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("ion.pqr", pqr_text([(0, 0, 0, 1)]))

    def value(self, *words, **options):
        self.done = self.cutcp(*words, "a.npy", *PB, *POINT, **options)
        return np.load(self.folder / "a.npy").item()

    def test_an_ion_follows_each_option(self):
        for words, dielectric, salt, reach in (
                ([], 78.54, 0.15, 3.5), (["--ionic-strength", 0], 78.54, 0, 3.5),
                (["--ion-radius", 3, "--ionic-strength", 0.5], 78.54, 0.5, 4.5),
                (["--dielectric", 40, "--temperature", 596.3], 40, 0.075 * 78.54 / 40, 3.5)):
            kappa = salt ** 0.5 / 3.0428
            born = np.exp(-kappa * (5 - reach)) / (1 + kappa * reach) / 5 / dielectric
            value = self.value("map", "ion.pqr", "--linear", "--verify", *words, "-o")
            self.assertAlmostEqual(value / born, 1, delta=0.02, msg=words)
        self.assertIn("radii     from the topology", self.done.stdout)
        self.assertIn("verified  relative residual", self.done.stdout)

    def test_a_topology_without_radii_gets_bondis(self):
        done = self.cutcp("map", SOURCE / "tests/formats/samples/box.tpr", *PB,
                          "--skip-residues", "water,ions", "--verify")
        self.assertIn("radii     Bondi's, by element", done.stdout)
        self.assertIn("the boundaries are open", done.stdout)

    def test_frames_are_fitted_and_averaged(self):
        alone = self.value("map", self.write("one.pqr", pqr_text(DIPOLE)), "-o")
        turned = [(-x, y, z, q) for x, y, z, q in DIPOLE]
        self.write("two.pqr", "".join(f"MODEL\n{pqr_text(m)}ENDMDL\n" for m in (DIPOLE, turned)))
        fitted = self.value("frames", "two.pqr", "--fit", "all", "--verify", "--mean")
        self.assertAlmostEqual(fitted / alone, 1, delta=0.01)
        self.assertAlmostEqual(self.value("frames", "two.pqr", "--no-fit", "--mean") / alone, 0,
                               delta=0.01)

    def test_a_solute_that_the_cell_has_cut_is_made_whole(self):
        cell = "CRYST1   20.000   20.000   20.000  90.00  90.00  90.00 P 1\n"
        chains = [(-0.7, 0, 0, -1), (0.7, 0, 0, 0.5), (0.7, 1.4, 0, 1), (0.7, 1.4, 3, -0.3)]

        def wrapped(*which):
            return pqr_text([(x + 20 * (n in which), *rest) for n, (x, *rest) in enumerate(chains)])

        center = ("--center", "1-4")
        whole = self.value("map", self.write("whole.pqr", wrapped()), *center, "-o")
        cut = self.value("map", self.write("cut.pqr", cell + wrapped(0)), *center, "-o")
        self.assertAlmostEqual(cut / whole, 1, delta=1e-4)
        self.write("run.pqr", "".join(f"MODEL\n{cell}{wrapped(*which)}ENDMDL\n"
                                      for which in ([0], [], [3], [1, 2])))
        mean = self.value("frames", "run.pqr", "--fit", "1-4", *center, "--mean")
        self.assertAlmostEqual(mean / whole, 1, delta=1e-4)

    @needs_mpi
    def test_ranks_give_the_same_map(self):
        self.assertEqual(self.value("map", "ion.pqr", "-o", ranks=2),
                         self.value("map", "ion.pqr", "-o"))

    def test_errors_say_what_to_do(self):
        self.refuses("--skip-residues water,ions", "map", "water:15", *PB)
        self.refuses("leave out --periodic", "map", "water:15", *PB, "--periodic")
        self.refuses("use --spacing 1", "map", "ion.pqr", *PB, "--device-memory", "1M")
        self.refuses("gives only maps", "points", "ion.pqr", *PB, "--atoms", 1, "-o", "a.csv")
        self.refuses("--linear does not apply", "map", "ion.pqr", "--linear")
        self.refuses("--tolerance does not apply", "map", "ion.pqr", *PB, "--tolerance", 1e-3)
        self.refuses("--verify checks it", "map", "ion.pqr", *PB, "--kernel", "reference")
        self.assertEqual(self.files(), ["ion.pqr"])

import unittest

import MDAnalysis as mda
import numpy as np
from MDAnalysis.transformations import translate
from numpy.testing import assert_allclose

import cutcp
from cutcp.mdanalysis import PotentialAtPoints, PotentialMap
from sums import coulomb, l2_error, poisson_profile


def universe(frames, charges, cell=None):
    u = mda.Universe.empty(len(charges), len(charges) // 3,
                           atom_resindex=np.arange(len(charges)) // 3)
    u.add_TopologyAttr("charges", charges)
    return u.load_new(np.float32(frames), order="fac", dimensions=cell)


def drifting_water():
    positions, charges, _ = cutcp.read_pqr("water:10")
    return universe([positions + 0.3 * n for n in range(4)], charges)


def slab_of_dipoles():
    """Water-like molecules that all point up, in the middle of a slanted cell."""
    cell = np.array([20, 20, 40, 90, 90, 60.])
    random = np.random.default_rng(1)
    oxygens = random.uniform([0, 0, 15], [20, 17, 25], (10, 60, 1, 3))
    frames = (oxygens + [[0, 0, 0], [0.8, 0, 0.6], [-0.8, 0, 0.6]]).reshape(10, -1, 3)
    return universe(frames, np.tile([-0.8, 0.4, 0.4], 60), cell)


class Analyses(unittest.TestCase):
    def test_map_of_an_updating_group_through_a_transformation(self):
        u = drifting_water()
        u.trajectory.add_transformations(translate([1, 2, 3]))
        group = u.select_atoms("prop x < 6", updating=True)
        run = PotentialMap(group, potential="coulomb", origin=(9, 0, 0), counts=(2, 3, 4))
        points = (9, 0, 0) + 0.5 * np.indices((2, 3, 4)).reshape(3, -1).T
        exact = [coulomb(points, group.positions, group.charges)[0] for _ in u.trajectory[1::2]]
        grid = run.run().run(start=1, step=2).results.mean.to_grid(units="V")
        self.assertLess(l2_error(grid.grid.ravel(), 14.399645 * np.mean(exact, axis=0)), 1e-4)
        assert_allclose(list(grid.centers()), points)

    def test_following_atoms(self):
        u = drifting_water()
        for leave_out, others in (("atom", u.atoms - u.atoms[4]),
                                  ("residue", u.atoms - u.residues[1].atoms)):
            results = PotentialAtPoints(u.atoms, u.atoms[[4]], leave_out=leave_out).run().results
            exact = [coulomb(u.atoms[[4]].positions, others.positions, others.charges)[1]
                     for _ in u.trajectory]
            self.assertLess(l2_error(results.field, np.array(exact)), 1e-5)

    def test_profile_agrees_with_poissons_equation(self):
        u = slab_of_dipoles()
        z, profile = PotentialMap(u.atoms, potential="coulomb", periodic=True, exclusion=0,
                                  padding=2).run().profile()
        exact = [poisson_profile(z, u.atoms.positions[:, 2], u.atoms.charges, ts.volume / 40, 40)
                 for ts in u.trajectory]
        self.assertLess(l2_error(profile, np.mean(exact, axis=0)), 0.02)

    def test_profile_leaves_excluded_points_out(self):
        u = universe([[[0, 0, 0], [50, 0, 0], [60, 0, 0]]], [1, 0, 0])
        run = PotentialMap(u.atoms, potential="coulomb", origin=(0, 0, 0), counts=(1, 2, 2),
                           spacing=2).run()
        assert_allclose(run.profile("z")[1], [1 / 2, (1 / 2 + 8**-0.5) / 2], rtol=1e-4)

    def test_what_is_missing_is_named(self):
        with self.assertRaisesRegex(cutcp.InputError, "no charges"):
            PotentialMap(mda.Universe.empty(3, trajectory=True).atoms)
        with self.assertRaisesRegex(cutcp.InputError, "frame 0 has none"):
            PotentialMap(drifting_water().atoms, periodic=True).run()

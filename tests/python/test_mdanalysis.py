import unittest
import warnings

import MDAnalysis as mda
import numpy as np
from MDAnalysis.transformations import translate
from numpy.testing import assert_allclose, assert_array_equal

import cutcp
from cutcp.mdanalysis import FieldAlongBond, PotentialAtPoints, PotentialMap, PotentialProfile
from sums import coulomb, l2_error, poisson_profile
from universes import drifting_water, universe


def slab_of_dipoles():
    """Water-like molecules that all point up, in the middle of a slanted cell."""
    cell = np.array([20, 20, 40, 90, 90, 60.])
    random = np.random.default_rng(1)
    oxygens = random.uniform([0, 0, 15], [20, 17, 25], (10, 60, 1, 3))
    frames = (oxygens + [[0, 0, 0], [0.8, 0, 0.6], [-0.8, 0, 0.6]]).reshape(10, -1, 3)
    return universe(frames, np.tile([-0.8, 0.4, 0.4], 60), cell)


class Case(unittest.TestCase):
    def setUp(self):
        self.enterContext(warnings.catch_warnings(action="ignore"))


class Analyses(Case):
    def test_map_of_an_updating_group_through_a_transformation(self):
        u = drifting_water()
        u.trajectory.add_transformations(translate([1, 2, 3]))
        group = u.select_atoms("prop x < 6", updating=True)
        run = PotentialMap(group, fit=False, origin=(9, 0, 0), counts=(2, 3, 4))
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
        z, profile = PotentialMap(u.atoms, spacing=2, periodic=True).run().profile()
        exact = np.mean([poisson_profile(z, u.atoms.positions[:, 2], u.atoms.charges,
                                         ts.volume / 40, 40) for ts in u.trajectory], axis=0)
        self.assertLess(l2_error(profile, exact), 1e-6)
        for how in ({}, {"n_parts": 3}, {"backend": "multiprocessing", "n_workers": 2}):
            results = PotentialProfile(u.atoms, spacing=2, applied_field=0.01).run(**how).results
            assert_array_equal(results.positions, z)
            assert_allclose(results.potential, profile - 0.01 / 14.399645 * z, atol=1e-8)

    def test_a_fit_turns_the_atoms_the_points_and_the_field(self):
        positions, charges, _ = cutcp.read_pqr("water:10")
        u = universe([positions, positions[:, [1, 2, 0]] + 7], charges)
        results = PotentialAtPoints(u.atoms, u.atoms[:5], fit=u.atoms[9:]).run().results
        assert_allclose(results.points[1], positions[:5], atol=1e-5)
        assert_allclose(results.field[1], results.field[0], atol=1e-5)
        with self.assertRaisesRegex(cutcp.InputError, "^frame 1: the molecule has turned"):
            PotentialMap(u.atoms, spacing=4).run()
        std = PotentialMap(u.atoms, "std", fit=True, smear=1, spacing=2).run().results.std
        self.assertLess(std.values.max(), 1e-5)

    def test_centring_keeps_the_steps_of_drifting_layers_sharp(self):
        heights = np.array([[60], [56], [64]])
        frames = np.full((3, 6, 3), 1.125)
        frames[..., 2] = (heights / 2 + [[0], [27], [15]] + [-16, -14, 14, 16, 3, 4]) % heights
        u = universe(frames, [-0.02, 0.02, 0.02, -0.02, 0, 0],
                     np.array([[4, 4, height, 90, 90, 90] for height in heights[:, 0]], float))
        options = {"center": u.atoms[:4], "periodic": True}
        run = PotentialMap(u.atoms, potential="coulomb", **options).run()
        assert_array_equal(run.results.mean.origin, [-2.5, -2.5, -30.5])
        z, profile = run.profile()
        assert_allclose(profile[abs(z) <= 13, None] - profile[abs(z) >= 17],
                        4 * np.pi * 0.02 * 2 / 16, rtol=2e-4)
        points = PotentialAtPoints(u.atoms, u.atoms[4:], **options).run().results.points
        assert_allclose(points[..., 2] % heights, [[3, 4]] * 3, atol=1e-5)

    def test_the_parts_of_an_updating_group_are_its_residues_in_each_frame(self):
        u = drifting_water()
        group = u.select_atoms("prop x < 6", updating=True)
        results = PotentialAtPoints(group, [12, 3, 4], split_by="residue").run().results
        assert_array_equal(results.parts, u.residues.ix)
        for ts in u.trajectory:
            own = [group & residue.atoms for residue in u.residues]
            exact = np.array([coulomb([[12, 3, 4]], a.positions, a.charges)[1][0] for a in own])
            self.assertLess(l2_error(results.field_parts[ts.frame], exact), 1e-5)

    def test_parts_by_label_add_up_to_the_periodic_whole(self):
        u = slab_of_dipoles()
        labels = np.array(["oxygen", "hydrogen", "hydrogen"] * 59)
        options = {"points": u.atoms[:4], "periodic": True, "leave_out": "residue"}
        split = PotentialAtPoints(u.atoms[3:], split_by=labels, **options).run(stop=2).results
        self.assertEqual(list(split.parts), ["hydrogen", "oxygen"])
        for atoms, potential, field in [
                (u.atoms[3:], split.potential, split.field),
                (u.atoms[3::3], split.potential_parts[..., 1], split.field_parts[:, :, 1])]:
            exact = PotentialAtPoints(atoms, kernel="reference", **options).run(stop=2).results
            self.assertLess(l2_error(potential, exact.potential), 1e-4)
            self.assertLess(l2_error(field, exact.field), 1e-4)

    def test_the_field_along_a_bond(self):
        u = drifting_water()
        bond = u.atoms[[4, 3]]
        for leave_out, others in (("atom", u.atoms - bond),
                                  ("residue", u.atoms - u.residues[1].atoms)):
            results = FieldAlongBond(u.atoms, bond, leave_out=leave_out,
                                     split_by="residue").run().results
            for ts in u.trajectory:
                step = np.diff(bond.positions.astype(float), axis=0)[0]
                field = coulomb([bond.centroid()], others.positions, others.charges)[1][0]
                exact = field @ step / np.linalg.norm(step)
                assert_allclose([results.along[ts.frame], results.along_parts[ts.frame].sum()],
                                exact, atol=1e-6)

    def test_a_bond_that_a_face_cuts_has_the_field_of_a_whole_one(self):
        positions, charges, _ = cutcp.read_pqr("water:10")
        middle = positions[3:5].mean(0)
        u = universe([positions, (positions - middle) % 10], charges, np.array([10] * 3 + [90] * 3))
        results = FieldAlongBond(u.atoms, u.atoms[3:5], periodic=True).run().results
        assert_allclose(results.along[1], results.along[0], atol=1e-5)
        assert_allclose(FieldAlongBond(u.atoms[9:10], u.atoms[3:5], periodic=False).run().results
                        .direction, results.direction[[0, 0]], atol=1e-5)

    def test_what_is_missing_is_named(self):
        with self.assertRaisesRegex(cutcp.InputError, "no charges"):
            PotentialMap(mda.Universe.empty(3, trajectory=True).atoms)
        with self.assertRaisesRegex(cutcp.InputError, "frame 0: a periodic sum needs a cell"):
            PotentialMap(drifting_water().atoms, periodic=True).run()

    def test_a_wrong_type_is_named(self):
        u = drifting_water()
        for name, make in [
                ("atoms", lambda: PotentialMap(u)),
                ("center", lambda: PotentialMap(u.atoms, center="resname POPC")),
                ("center", lambda: PotentialMap(u.atoms, center=drifting_water().atoms)),
                ("periodic", lambda: PotentialMap(u.atoms, periodic=[9, 9, 9])),
                ("spacing", lambda: PotentialMap(u.atoms, spacing=(1, 1, 2))),
                ("leave_out", lambda: PotentialAtPoints(u.atoms, u.atoms, leave_out=[0, 1, 2])),
                ("points", lambda: PotentialAtPoints(u.atoms, u.atoms[0])),
                ("split_by", lambda: PotentialAtPoints(u.atoms, u.atoms, split_by=u.residues)),
                ("split_by", lambda: PotentialAtPoints(u.atoms, u.atoms, split_by=[1, 2])),
                ("bond", lambda: FieldAlongBond(u.atoms, u.atoms[:3]))]:
            with self.subTest(name), self.assertRaisesRegex(cutcp.InputError, f"^`{name}` "):
                make()


class InParts(Case):
    """The process has used OpenCL before each of these runs, so a forked worker could not."""

    def check_map(self, **how):
        u = drifting_water(7, 1.1)
        names = ["mean", "std", "min", "max", "fraction_above"]
        run = PotentialMap(u.atoms, names, threshold=0.01, spacing=1, cutoff=12, fit=False)
        serial = dict(run.run(start=1).results)
        parts = run.run(start=1, **how).results
        self.assertEqual(set(parts), set(serial))
        for name, exact in serial.items():
            assert_array_equal(parts[name].origin, exact.origin)
            assert_allclose(parts[name].values, exact.values, atol=1e-7)
        assert_array_equal(run.frames, range(1, 7))

    def check_bond(self, **how):
        u = slab_of_dipoles()
        run = FieldAlongBond(u.atoms, u.atoms[:2], periodic=True, center=u.atoms[:30],
                             split_by="residue")
        serial = dict(run.run(frames=[7, 1, 2, 4, 9]).results)
        parts = run.run(frames=[7, 1, 2, 4, 9], **how).results
        self.assertEqual(set(parts), set(serial))
        for name, exact in serial.items():
            assert_array_equal(parts[name], exact)
        assert_array_equal(run.times, [7, 1, 2, 4, 9])

    def test_in_this_process(self):
        for how in ({"n_parts": 4}, {"n_workers": 4}, {"n_parts": 6}):
            self.check_map(**how)
            self.check_bond(**how)

    def test_multiprocessing(self):
        self.check_map(backend="multiprocessing", n_workers=1)
        self.check_bond(backend="multiprocessing", n_workers=2, n_parts=3)

    def test_dask(self):
        self.check_map(backend="dask", n_workers=2)

    def test_no_frames(self):
        u = drifting_water()
        results = PotentialAtPoints(u.atoms, u.atoms[:2]).run(stop=0, n_parts=2).results
        self.assertEqual(results.field.shape, (0, 2, 3))

"""cutcp's readers beside those of MDAnalysis, on files that GROMACS and ParmEd wrote."""
import unittest
import warnings
from pathlib import Path

import MDAnalysis
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import cutcp
from cutcp.mdanalysis import FieldAlongBond, PotentialAtPoints

SAMPLES = Path(__file__).resolve().parents[1] / "formats" / "samples"
GRO = SAMPLES / "box.gro"


def universe_of(*files):
    with warnings.catch_warnings(action="ignore"):
        return MDAnalysis.Universe(*files, to_guess=())


class Files(unittest.TestCase):
    def test_a_topology_has_the_arrays_of_mdanalysis(self):
        theirs = universe_of(SAMPLES / "box.prmtop").atoms
        for kind in ("tpr", "psf", "prmtop", "mol2"):
            with self.subTest(kind):
                ours = cutcp.Topology(SAMPLES / f"box.{kind}")
                assert_allclose(ours.charges, theirs.charges, atol=1e-7)
                assert_array_equal(ours.names, theirs.names)
                assert_array_equal(ours.residues, theirs.resindices)
                assert_array_equal(ours.elements[[0, 1, 4, 24, 29]], [6, 1, 8, 11, 17])
                self.assertCountEqual(map(set, ours.bonds), map(set, theirs.bonds.indices))
                assert_array_equal(ours.select("water,1-2").nonzero()[0], [0, 1, *range(6, 24)])

    def test_frames_have_its_positions_and_cell(self):
        theirs = universe_of(GRO).trajectory.ts
        for frame in (cutcp.read(SAMPLES / "box.tpr"), cutcp.read(SAMPLES / "box.psf", GRO),
                      *cutcp.read_frames(SAMPLES / "box.prmtop", SAMPLES / "box.rst7", GRO)):
            assert_allclose(frame.positions, theirs.positions, atol=1e-5)
            assert_allclose(frame.cell, theirs.triclinic_dimensions, atol=1e-5)

    def test_the_programs_checks_apply(self):
        with self.assertRaisesRegex(cutcp.InputError, "holds no charges"):
            cutcp.read(GRO)
        with self.assertRaisesRegex(cutcp.InputError, "bonds are torn"):
            list(cutcp.read_frames(SAMPLES / "box.tpr", SAMPLES / "water.xtc"))
        self.assertEqual(len(cutcp.read(SAMPLES / "box.tpr", skip_residues="water").charges), 12)


class LeavingOut(unittest.TestCase):
    def setUp(self):
        self.files = SAMPLES / "box.psf", GRO
        self.frame = cutcp.read(*self.files)
        self.atoms = universe_of(*self.files).atoms

    def field_without(self, point, left_out):
        positions, charges = (np.delete(array, left_out, 0) for array in self.frame[:2])
        steps = point - positions
        return charges @ (steps / np.linalg.norm(steps, axis=1, keepdims=True) ** 3)

    def test_bonded_atoms(self):
        positions, charges, _ = self.frame
        # Methanol's hydroxyl hydrogen, and one of its methyl group.
        expected = [self.field_without(positions[5], [0, 4, 5]),
                    self.field_without(positions[1], range(5))]
        bonded = cutcp.Topology(self.files[0]).bonded([5, 1], self.frame)
        assert_allclose(cutcp.potential_at(positions[[5, 1]], positions, charges,
                                           leave_out=bonded).field, expected, atol=1e-6)
        for options in ({}, {"split_by": "residue"}):
            results = PotentialAtPoints(self.atoms[1:], self.atoms[[5, 1]], leave_out="bonded",
                                        periodic=False, **options).run().results
            assert_allclose(results.field[0], expected, atol=1e-6)
        along = FieldAlongBond(self.atoms, self.atoms[[4, 5]], leave_out="bonded", periodic=False)
        assert_allclose(along.run().results.field[0],
                        self.field_without(positions[4:6].mean(0), range(6)), atol=1e-6)

    def test_a_region_is_made_whole_in_a_cell(self):
        positions, charges, cell = self.frame
        region = np.arange(len(charges)) < 6
        point = positions[0] + 0.5
        alone = self.field_without(point, np.flatnonzero(~region))
        expected = cutcp.potential_at(point, positions, charges, cell=cell).field - alone
        cut = positions + np.outer(np.arange(len(charges)) % 2, cell[0])
        for leave_out in (region, range(6)):
            assert_allclose(cutcp.potential_at(point + cell[1], cut, charges, cell=cell,
                                               leave_out=leave_out).field, expected, atol=1e-5)
        results = PotentialAtPoints(self.atoms, [point], leave_out=self.atoms[:6],
                                    periodic=True).run().results
        assert_allclose(results.field[0, 0], expected, atol=1e-5)
        with self.assertRaisesRegex(cutcp.InputError, "index 30"):
            cutcp.potential_at(point, positions, charges, leave_out=[30])

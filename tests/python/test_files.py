"""cutcp's readers beside those of MDAnalysis, on files that GROMACS and ParmEd wrote."""
import unittest
import warnings
from pathlib import Path

import MDAnalysis
from numpy.testing import assert_allclose, assert_array_equal

import cutcp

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

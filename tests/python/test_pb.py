"""Poisson-Boltzmann maps from arrays, and from MDAnalysis."""
import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import cutcp
from cutcp.mdanalysis import PotentialMap
from test_files import GRO, SAMPLES, universe_of


class PoissonBoltzmann(unittest.TestCase):
    def test_borns_ion(self):
        m = cutcp.potential_map([[0, 0, 0]], [1], potential="pb", radii=[2], ionic_strength=0,
                                solute_dielectric=4, origin=[0, 4, 0], counts=[1, 3, 1])
        assert_allclose(m.values.ravel(), 1 / 78.54 / np.array([4, 4.5, 5]), rtol=0.02)

    def test_all_ways_give_the_same_map(self):
        files = SAMPLES / "box.psf", GRO
        positions, charges, _ = cutcp.read(*files, skip_residues="water,ions")
        radii = cutcp.read_radii(*files, skip_residues="water,ions")
        assert_array_equal(radii, [1.7, 1.2, 1.2, 1.2, 1.52, 1.2])
        one = cutcp.potential_map(positions, charges, potential="pb", radii=radii)
        statistics = cutcp.FrameStatistics(potential="pb", radii=radii)
        statistics.add(positions, charges)
        assert_array_equal(statistics.result().values, one.values)
        analysis = PotentialMap(universe_of(*files).atoms[:6], potential="pb", like=one).run()
        assert_allclose(analysis.results.mean.values, one.values, atol=1e-4)

    def test_the_programs_checks_apply(self):
        positions, charges, cell = cutcp.read("water:15")
        radii = np.full(len(charges), 1.5)
        for cause, options in (("needs `radii`", {}),
                               ("most of these atoms are water", {"radii": radii}),
                               ("never periodic", {"radii": radii, "cell": cell})):
            with self.assertRaisesRegex(cutcp.InputError, cause):
                cutcp.potential_map(positions, charges, potential="pb", **options)
        with self.assertRaisesRegex(cutcp.InputError, "`linear` does not apply"):
            cutcp.potential_map(positions, charges, linear=True)

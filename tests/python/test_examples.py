"""The examples' own files."""
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

import cutcp

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


class Examples(unittest.TestCase):
    def test_each_ion_gets_the_best_free_place(self):
        with tempfile.TemporaryDirectory() as folder:
            solute, ions = Path(folder, "in.pqr"), Path(folder, "ions.pqr")
            solute.write_text("ATOM 1 P MOL 1 0.0 0.0 0.0 -2.0 2.0\n"
                              "ATOM 2 O MOL 1 3.1 0.7 0.2 -1.0 2.0\n")
            ions.write_bytes(subprocess.check_output(
                [sys.executable, EXAMPLES / "ions" / "place_ions.py", solute]))
            positions, charges, _ = cutcp.read(solute)
            placed = cutcp.read(ions)
        self.assertEqual(placed.charges.tolist(), [1, 1, 1])
        points = -15 + 0.5 * np.indices((67, 62, 61)).reshape(3, -1).T
        for ion in placed.positions:
            r = np.linalg.norm(np.vstack([ion, points])[:, None] - positions, axis=-1)
            potential = np.where(r.min(1) < 5 - 1e-9, np.inf, (charges / np.maximum(r, 1)).sum(1))
            self.assertAlmostEqual(potential[0], potential[1:].min(), delta=2e-3)
            positions, charges = np.vstack([positions, ion]), np.append(charges, 1)

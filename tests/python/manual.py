"""Usage: manual.py docs/python.md

Runs the manual's examples in the working folder, and holds their results against NumPy's sums.
"""
import re
import sys
from pathlib import Path

import gridData
import numpy as np

from sums import coulomb, l2_error, poisson_profile


def check(what, error, most):
    print(f"{what}: L2 error {error:.2g}, of at most {most}")
    if not error <= most:
        sys.exit(1)


def check_mean_map(u, mean):
    indices = np.random.default_rng(1).integers(mean.values.shape, size=(300, 3))
    points = mean.origin + mean.spacing * indices
    values, counted = [], []
    for _ in u.trajectory:
        charged = u.atoms[u.atoms.charges != 0]
        values.append(coulomb(points, charged.positions, charged.charges, 3.0428 / 0.15**0.5)[0])
        counted.append(np.linalg.norm(points[:, None] - charged.positions, axis=2).min(1) >= 1)
    exact = np.ma.array(values, mask=~np.array(counted)).mean(0).filled(0)
    check("mean map", l2_error(mean.values[tuple(indices.T)], exact), 1e-4)
    in_kt = gridData.Grid("mean.dx").grid[tuple(indices.T)]
    check("its file", l2_error(in_kt, exact * 560.4593 / 78.54), 1e-4)


def check_field(u, carbonyl, along):
    others, exact = u.atoms - carbonyl.residues.atoms, []
    for _ in u.trajectory:
        field = coulomb(carbonyl.positions, others.positions, others.charges)[1].mean(0)
        bond = np.diff(carbonyl.positions.astype(float), axis=0)[0]
        exact.append(1439.9645 * field @ bond / np.linalg.norm(bond))
    check("field at the carbonyl", l2_error(along, np.array(exact)), 1e-5)


def check_profile(box, z, profile):
    exact = []
    for frame in box.trajectory:
        period = frame.triclinic_dimensions[2, 2]
        exact.append(poisson_profile(z, box.atoms.positions[:, 2], box.atoms.charges,
                                     frame.volume / period, period))
    # The lattice samples each plane at points, some of them close to an atom.
    check("profile", l2_error(profile, np.mean(exact, axis=0)), 0.03)


names = {}
for example in re.findall(r"```python\n(.*?)```", Path(sys.argv[1]).read_text(), re.S):
    exec(example, names)
check_mean_map(names["u"], names["maps"].results.mean)
check_field(names["u"], names["carbonyl"], names["along"])
check_profile(names["box"], names["z"], names["profile"])

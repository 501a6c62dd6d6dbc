"""Usage: manual.py docs/python.md

Runs the Python examples of that page, and of membranes.md and fields.md beside it, in the working
folder. They must print what the pages show, give only the warnings that the pages tell of, and
agree with NumPy's sums.
"""
import contextlib
import io
import re
import sys
import warnings
from pathlib import Path
from types import SimpleNamespace

import gridData
import MDAnalysis as mda
import numpy as np
from MDAnalysis.analysis.align import rotation_matrix
from MDAnalysis.lib.distances import minimize_vectors
from MDAnalysisTests.datafiles import DCD, PSF

from sums import coulomb, ewald_field, l2_error, poisson_profile

DEBYE_LENGTH = 3.0428 / 0.15**0.5
KT_IN_WATER = 560.4593 / 78.54


def run_examples(page):
    """Returns the names that they define."""
    names = {"__name__": "example"}
    for code, shown in re.findall(r"```python\n(.*?)```\n(?:```text\n(.*?)```)?", page.read_text(),
                                  re.S):
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(code, names)
        if printed.getvalue() != shown:
            sys.exit(f"{page} shows\n{shown}but its example prints\n{printed.getvalue()}")
    return SimpleNamespace(**names)


def check(what, error, most):
    print(f"{what}: L2 error {error:.2g}, of at most {most}")
    if not error <= most:
        sys.exit(1)


def check_mean_map(u, mean):
    indices = np.random.default_rng(1).integers(mean.values.shape, size=(300, 3))
    points = mean.origin + mean.spacing * indices
    alpha, values = u.select_atoms("name CA"), []
    u.trajectory.rewind()
    first = alpha.positions.astype(float)
    for _ in u.trajectory:
        now = alpha.positions.astype(float)
        turn = rotation_matrix(now - now.mean(0), first - first.mean(0))[0]
        fitted = (u.atoms.positions - now.mean(0)) @ turn.T + first.mean(0)
        values.append(coulomb(points, fitted, u.atoms.charges, DEBYE_LENGTH)[0])
    exact = np.mean(values, axis=0)
    check("mean map", l2_error(mean.values[tuple(indices.T)], exact / 78.54), 1e-4)
    in_kt = gridData.Grid("mean.dx").grid[tuple(indices.T)]
    check("its file", l2_error(in_kt, exact * KT_IN_WATER), 1e-4)


def check_python(page):
    mda.Universe(PSF, DCD).atoms.write("protein.pqr")
    model = gridData.Grid(np.zeros((7, 9, 11)), origin=(-20, -25, -30), delta=(6, 5.5, 5.25))
    model.export("apbs.dx")
    names = run_examples(page)
    exact = coulomb(list(model.centers()), *names.protein[:2], DEBYE_LENGTH)[0] * KT_IN_WATER
    filled = gridData.Grid("same-grid.dx")
    check("APBS grid", l2_error(filled.grid.ravel(), exact), 1e-4)
    check("its points", l2_error(np.array(list(filled.centers())), list(model.centers())), 1e-6)
    check_mean_map(names.u, names.maps.results.mean)
    check("in parallel", l2_error(names.in_parallel.results.mean.values,
                                  names.maps.results.mean.values), 1e-6)


def check_membranes(page):
    names = run_examples(page)
    atoms, period = names.u.atoms, float(names.u.dimensions[2])
    heights = atoms.positions[:, 2] - atoms.select_atoms("resname POP").centroid()[2]
    offsets = np.linspace(-5, 5, 41)
    gaussian = np.exp(-offsets**2 / 2)
    exact = np.average([poisson_profile(names.z + offset, heights, atoms.charges,
                                        names.u.trajectory.ts.volume / period, period)
                        for offset in offsets], axis=0, weights=gaussian)
    check("profile", l2_error(names.profile.potential, exact), 2e-3)


def check_fields(page):
    names = run_examples(page)
    atoms, own, exact = names.u.atoms, names.carbonyl.residues.atoms, []
    for frame in names.u.trajectory:
        ends = names.carbonyl.positions.astype(float)
        bond = minimize_vectors(ends[1:] - ends[0], frame.dimensions)[0]
        middle = ends[0] + bond / 2
        nearest = middle + minimize_vectors(own.positions - middle, frame.dimensions)
        field = ewald_field(middle, atoms.positions, atoms.charges,
                            frame.triclinic_dimensions.astype(float))
        field -= coulomb([middle], nearest, own.charges)[1][0]
        exact.append(1439.9645 * field @ bond / np.linalg.norm(bond))
    check("field along the carbonyl", l2_error(names.along, np.array(exact)), 2e-5)


warnings.simplefilter("ignore")
warnings.filterwarnings("error", category=UserWarning, module="example")
warnings.filterwarnings("ignore", "the cell has a net charge of -4.000 e")
first_page = Path(sys.argv[1])
check_python(first_page)
check_membranes(first_page.with_name("membranes.md"))
check_fields(first_page.with_name("fields.md"))

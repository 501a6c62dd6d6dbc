"""Plain NumPy sums, which share nothing with cutcp."""
import numpy as np
from scipy.special import erfc


def coulomb(points, positions, charges, debye_length=np.inf):
    """The potential and the field."""
    steps = np.asarray(points, float)[:, None] - np.asarray(positions, float)
    r = np.linalg.norm(steps, axis=2)
    terms = charges * np.exp(-r / debye_length) / r
    return terms.sum(1), np.einsum("pa,pax->px", terms * (1 + r / debye_length) / r**2, steps)


def ewald_field(point, positions, charges, edges):
    """For a cell that is not much more slanted than a rhombic dodecahedron."""
    inverse = np.linalg.inv(edges)
    alpha = 7.5 * np.linalg.norm(inverse, axis=0).max()  # Nothing reaches past half the cell.
    turns = (point - np.asarray(positions, float)) @ inverse
    turns -= turns.round()
    r = np.linalg.norm(turns @ edges, axis=1)
    slopes = (erfc(alpha * r) / r + 2 * alpha / np.pi**0.5 * np.exp(-(alpha * r)**2)) / r**2
    numbers = np.arange(-14, 15)
    a, b, c = (np.exp(2j * np.pi * np.outer(along, numbers)) for along in turns.T)
    sums = np.array([(b * (charges * column)[:, None]).T @ c for column in a.T])
    waves = 2 * np.pi * np.stack(np.meshgrid(*[numbers] * 3, indexing="ij"), -1) @ inverse.T
    squares = np.maximum((waves**2).sum(-1), 1e-9)
    weights = 4 * np.pi / np.linalg.det(edges) * np.exp(-squares / (2 * alpha)**2) / squares
    return charges * slopes @ turns @ edges + np.tensordot(weights * sums.imag, waves, 3)


def poisson_profile(z, heights, charges, area, period):
    """The mean potential over planes at z in a neutral periodic cell: each charge is a sheet."""
    turns = (z[:, None] - heights) / period % 1
    return 2 * np.pi * period / area * (charges * (turns**2 - turns + 1 / 6)).sum(1)


def l2_error(values, exact):
    return np.linalg.norm(values - exact) / np.linalg.norm(exact)

"""Plain NumPy sums, which share nothing with cutcp."""
import numpy as np


def coulomb(points, positions, charges, debye_length=np.inf):
    """The potential and the field."""
    steps = np.asarray(points, float)[:, None] - np.asarray(positions, float)
    r = np.linalg.norm(steps, axis=2)
    terms = charges * np.exp(-r / debye_length) / r
    return terms.sum(1), np.einsum("pa,pax->px", terms * (1 + r / debye_length) / r**2, steps)


def poisson_profile(z, heights, charges, area, period):
    """The mean potential over planes at z in a neutral periodic cell: each charge is a sheet."""
    turns = (z[:, None] - heights) / period % 1
    return 2 * np.pi * period / area * (charges * (turns**2 - turns + 1 / 6)).sum(1)


def l2_error(values, exact):
    return np.linalg.norm(values - exact) / np.linalg.norm(exact)

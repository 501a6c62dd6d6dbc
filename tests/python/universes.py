"""Small trajectories, and the warnings that they get."""
import warnings

import MDAnalysis as mda
import numpy as np

import cutcp


def universe(frames, charges, cell=None):
    u = mda.Universe.empty(len(charges), len(charges) // 3,
                           atom_resindex=np.arange(len(charges)) // 3)
    u.add_TopologyAttr("charges", charges)
    return u.load_new(np.float32(frames), order="fac", dimensions=cell)


def drifting_water(frames=4, step=0.3):
    positions, charges, _ = cutcp.read_pqr("water:10")
    return universe([positions + step * n for n in range(frames)], charges)


def warnings_of(call):
    """Returns the call's result, and those of its warnings that name a line of the tests."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        result = call()
    return result, [str(each.message) for each in caught
                    if each.category is UserWarning and "test_" in each.filename[-24:]]

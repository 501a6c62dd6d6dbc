"""Places the ions that make a molecule neutral, each where the potential suits it best.

    python place_ions.py dna.pqr > ions.pqr

VMD's cionize does the same, and the lattice sum was first brought to a GPU for that job (Stone and
others, J. Comput. Chem. 28, 2618, 2007).
"""
import argparse

import numpy as np
from numpy.typing import NDArray

import cutcp

CLEARANCE = 5.0  # in Å, from any charged atom or other ion


def place_ions(positions: NDArray[np.float64], charges: NDArray[np.float64], charge: int,
               count: int) -> list[NDArray[np.float64]]:
    # A map holds 0 within `exclusion` of a charge, which marks the places that are taken.
    first = cutcp.potential_map(positions, charges, padding=3 * CLEARANCE, exclusion=CLEARANCE)
    energy = np.where(first.values == 0, np.inf, charge * first.values)
    ions = []
    for _ in range(count):
        best = np.unravel_index(energy.argmin(), energy.shape)
        ions.append(first.origin + first.spacing * np.array(best))
        own = cutcp.potential_map(ions[-1:], [charge], like=first, exclusion=CLEARANCE).values
        energy += np.where(own == 0, np.inf, charge * own)
    return ions


def main(path: str) -> None:
    positions, charges, _ = cutcp.read(path)
    net = round(charges.sum())
    name, charge, radius = ("NA", 1, 1.87) if net < 0 else ("CL", -1, 2.47)
    for n, (x, y, z) in enumerate(place_ions(positions, charges, charge, abs(net)), 1):
        print(f"HETATM {n:4} {name:>3} {name:>4} {n:5} {x:11.3f} {y:7.3f} {z:7.3f} {charge:5.2f} "
              f"{radius}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Prints the ions that make a molecule neutral.")
    parser.add_argument("molecule", help="a file with charges, such as a PQR file")
    main(parser.parse_args().molecule)

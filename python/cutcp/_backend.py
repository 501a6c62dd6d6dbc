"""MDAnalysis's backend "multiprocessing" forks its workers, and OpenCL does not survive a fork."""
from collections.abc import Callable
from typing import Any

from MDAnalysis.analysis.backends import BackendBase, BackendMultiprocessing, BackendSerial


class _NewProcesses(BackendBase):  # type: ignore[misc]
    """Unlike those of the start method "spawn", loky's workers do not run the user's script."""

    def apply(self, func: Callable[[Any], Any], computations: list[Any]) -> list[Any]:
        from joblib.externals.loky import ProcessPoolExecutor
        with ProcessPoolExecutor(min(self.n_workers, len(computations))) as pool:
            try:
                return list(pool.map(func, computations))
            except BaseException:
                pool.shutdown(kill_workers=True)  # The other parts could take hours.
                raise


def has_workers(backend: BackendBase) -> bool:
    return not isinstance(backend, BackendSerial)


def without_fork(backend: BackendBase) -> BackendBase:
    return _NewProcesses(backend.n_workers) if type(backend) is BackendMultiprocessing else backend

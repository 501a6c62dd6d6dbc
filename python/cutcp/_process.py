"""What the package does when its process forks or ends."""
import atexit
import os

from . import _core

_first_user: dict[str, int] = {}

atexit.register(_core.end_other_calls)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_core.note_fork)


def claim_drivers() -> None:
    """A forked process lacks the drivers' threads, and would wait for them forever."""
    if _first_user.setdefault("process", os.getpid()) != os.getpid():
        raise _core.DeviceError("cutcp cannot run in a process that was forked after its first "
                                "use; start processes with the method 'spawn'")

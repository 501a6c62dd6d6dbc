"""The command `cutcp`, which the package carries as a program."""
import os
import signal
import subprocess
import sys

from . import _program


def main() -> None:
    if os.name == "nt":  # There, exec would return to the shell at once.
        sys.exit(subprocess.call([str(_program), *sys.argv[1:]]))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the program would too.
    os.execv(_program, ["cutcp", *sys.argv[1:]])


if __name__ == "__main__":
    main()

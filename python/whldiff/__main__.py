"""`python -m whldiff` is the command."""

import os
import subprocess
import sys

from . import WhldiffError, find_whldiff_bin


def main() -> int:
    try:
        command = [find_whldiff_bin(), *sys.argv[1:]]
        if os.name != "nt":
            os.execv(command[0], command)
        # On Windows, exec would return to the shell before the command ends.
        return subprocess.call(command)
    except (WhldiffError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())

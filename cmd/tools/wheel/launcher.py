"""Runs the binary that this wheel installed, for `python -m mcp_checkup`."""

import os
import signal
import subprocess
import sys
from importlib.metadata import files


def find_program():
    name = "mcp-checkup.exe" if os.name == "nt" else "mcp-checkup"
    # `pip install --target` moves scripts to bin, and does not record that.
    places = [os.path.join(os.path.dirname(os.path.dirname(__file__)), "bin", name)]
    places += [str(file.locate()) for file in files("mcp-checkup") or [] if file.name == name]
    for place in places:
        if os.path.isfile(place):
            return place
    print(f"mcp-checkup: {name} is missing from this installation; reinstall the package", file=sys.stderr)
    sys.exit(4)


if __name__ == "__main__":
    command = [find_program(), *sys.argv[1:]]
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows has no exec. Ctrl-C reaches the child too, which needs time to end its servers.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))

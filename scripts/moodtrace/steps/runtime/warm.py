"""A process that loads the libraries once, and starts each local job as a copy of itself.

Loading them takes most of a short job. `launch.py` hands its arguments over through a socket file
in a private folder, and waits. Jobs on a cluster or in a conda environment load their own.
"""

import atexit
import gc
import json
import os
import shutil
import signal
import socket
import socketserver
import subprocess
import sys
import tempfile
import threading
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from moodtrace.resources import PACKAGE

ADDRESS = "MOODTRACE_WARM"
"""Set it to nothing to have every job start by itself, as a profiler needs."""
_FIRST = ("pandas", "pyarrow.csv", "pyarrow.parquet", "moodtrace.steps.runtime.step")
# These are safe to copy once loaded, and many jobs use them.
_SHARED = {"numpy", "pandas", "pyarrow", "scipy", "sklearn", "imblearn", "xgboost", "matplotlib"}
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# Otherwise glibc returns each large array to the system, and every page of the next one faults.
_KEEP_FREED = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(256 << 20)}
_LONGEST_ADDRESS = 100


class _Job(socketserver.BaseRequestHandler):
    server: "_Server"

    def _end_with_the_launcher(self) -> None:
        with suppress(OSError):
            self.request.recv(1)
        os._exit(1)

    def handle(self) -> None:
        from moodtrace.steps.__main__ import main

        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        self.server.socket.close()
        threading.Thread(target=self._end_with_the_launcher, daemon=True).start()
        (kind, spec, log), environment = self.server.asked
        os.environ.update(environment)
        loaded = set(sys.modules)
        try:
            status = main(kind, Path(spec), Path(log))
        except Exception:
            traceback.print_exc()
            status = 1
        new = [name for name in sys.modules if name not in loaded]
        with suppress(OSError), self.server.wanted.open("a") as wanted:
            wanted.write("".join(f"{name}\n" for name in new if name.partition(".")[0] in _SHARED))
        sys.stdout.flush()
        sys.stderr.flush()
        self.request.sendall(bytes([status]))


class _Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    max_children = sys.maxsize
    asked: tuple[list[str], dict[str, str]]

    def __init__(self, listening: int, folder: Path) -> None:
        super().__init__("", _Job, bind_and_activate=False)
        self.socket = socket.socket(fileno=listening)
        self.wanted = folder / "modules"
        """What earlier jobs had to load for themselves."""
        self._folder, self._run = folder, os.getppid()
        self.wanted.touch()
        self._unread = self.wanted.open()
        self._load(*_FIRST)

    def _load(self, *modules: str) -> None:
        for name in modules:
            # A job that needs a broken module reports it in its own log.
            with suppress(Exception):
                import_module(name)
        gc.freeze()

    def verify_request(self, request: Any, client_address: Any) -> bool:
        with request.makefile("rb") as lines:
            if not (line := lines.readline()).endswith(b"\n"):
                return False
        self.asked = json.loads(line)
        self._load(self.asked[0][0].partition(":")[0], *self._unread.read().split())
        return True

    def service_actions(self) -> None:
        super().service_actions()
        if os.getppid() != self._run:
            shutil.rmtree(self._folder, ignore_errors=True)
            sys.exit()


def warm_up() -> None:
    """For the jobs that this process starts from now on. Only Linux copies a process safely."""
    if sys.platform != "linux" or os.environ.get(ADDRESS) == "":
        return
    folder = tempfile.mkdtemp(prefix="moodtrace-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    if len(os.fsencode(address := f"{folder}/jobs")) > _LONGEST_ADDRESS:
        return
    with socket.socket(socket.AF_UNIX) as listening:
        listening.bind(address)
        listening.listen(socket.SOMAXCONN)
        launch = [sys.executable, "-P", str(PACKAGE / "launch.py"), __name__]
        server = subprocess.Popen(
            [*launch, str(listening.fileno()), folder],
            env=_KEEP_FREED | os.environ | _ONE_THREAD,
            stdin=subprocess.DEVNULL,
            pass_fds=[listening.fileno()],
        )
    atexit.register(server.wait)
    atexit.register(server.terminate)
    os.environ[ADDRESS] = address


if __name__ == "__main__":
    gc.disable()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with (
        suppress(KeyboardInterrupt, SystemExit),
        _Server(int(sys.argv[1]), Path(sys.argv[2])) as it,
    ):
        it.serve_forever()
    os._exit(0)

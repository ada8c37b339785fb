"""Run an OpenAI-compatible server on loopback for the length of a job."""

import os
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import logger

HOST = "127.0.0.1"
SECONDS_TO_STOP = 30


def _answers(port: int) -> bool:
    """Return whether the server is ready.

    vLLM opens its port long before that, so ask over HTTP.
    """
    with suppress(OSError), socket.create_connection((HOST, port), timeout=2) as connection:
        connection.sendall(b"GET /health HTTP/1.0\r\n\r\n")
        status = connection.recv(12)[9:]
        return bool(status) and status != b"503"
    return False


def _stop(server: subprocess.Popen[bytes]) -> None:
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(server.pid)
        family = [parent, *parent.children(recursive=True)]
        for signal in ("terminate", "kill"):
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    getattr(process, signal)()
            family = psutil.wait_procs(family, SECONDS_TO_STOP)[1]
    server.wait()


def _environment(program: str) -> dict[str, str]:
    """Return variables that activate the program's environment and bypass proxies on loopback."""
    if not (found := shutil.which(program)):
        raise InputError(f"The server's program {program} does not exist, or cannot be run.")
    folders = [str(Path(found).absolute().parent), *os.get_exec_path()]
    exempt = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    direct = exempt if exempt == "*" else ",".join(filter(None, [exempt, HOST, "localhost"]))
    return os.environ | {"PATH": os.pathsep.join(folders), "no_proxy": direct, "NO_PROXY": direct}


@contextmanager
def serving(command: list[str], seconds_to_start: float, **values: object) -> Iterator[str]:
    """Start `command` with `{host}`, `{port}` and `values` filled in, and yield its base URL."""
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    for name, value in (values | {"host": HOST, "port": port}).items():
        command = [word.replace(f"{{{name}}}", str(value)) for word in command]
    logger.info("Starting %s on port %d", command[0], port)
    server = subprocess.Popen(command, stdin=subprocess.DEVNULL, env=_environment(command[0]))
    try:
        deadline = time.monotonic() + seconds_to_start
        while not _answers(port):
            if server.poll() is not None:
                raise InputError(f"{command[0]} ended with status {server.returncode}.")
            if time.monotonic() > deadline:
                raise InputError(f"{command[0]} did not answer within {seconds_to_start} s.")
            time.sleep(0.2)
        yield f"http://{HOST}:{port}/v1"
    finally:
        _stop(server)

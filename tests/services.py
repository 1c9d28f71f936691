"""What a company runs around the app: PostgreSQL, PgBouncer and nginx."""

import os
import re
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.running import ROOT, free_port

_USER = "nobody" if os.geteuid() == 0 else None  # the databases will not run as root


def _program(name):
    folders = [os.environ["PATH"], "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    if (found := shutil.which(name, path=os.pathsep.join(folders))) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found


@contextmanager
def _folder():
    with tempfile.TemporaryDirectory() as folder:
        if _USER:
            shutil.chown(folder, _USER)
        yield Path(folder)


@contextmanager
def _listening(port, folder, name, *arguments):
    with subprocess.Popen([_program(name), *map(str, arguments)], user=_USER, cwd=folder) as process:
        try:
            while True:
                assert process.poll() is None, f"{name} did not start"
                with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield
        finally:
            process.terminate()


@contextmanager
def postgres():
    """Yields the port of a new server, whose user is `stylist`."""
    port = free_port()
    with _folder() as folder:

        def run(name, *arguments):
            subprocess.run([_program(name), "-D", "data", *arguments], user=_USER, cwd=folder, check=True)

        run("initdb", "-U", "stylist", "-A", "trust", "-E", "UTF8", "--no-sync")
        run("pg_ctl", "-l", "log", "-o", f"-p {port} -k {folder} -h 127.0.0.1", "start")
        try:
            yield port
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


@contextmanager
def transaction_pooler(postgres_port):
    """Yields the port of a PgBouncer that hands each transaction to the next of its connections."""
    port = free_port()
    settings = f"""
[databases]
* = host=127.0.0.1 port={postgres_port} user=stylist
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
"""
    with _folder() as folder:
        (folder / "pgbouncer.ini").write_text(settings)
        with _listening(port, folder, "pgbouncer", "-q", "pgbouncer.ini"):
            yield port


@contextmanager
def nginx(first_port, second_port):
    """Yields the URL of two servers behind the proxy that docs/pilot.md describes."""
    port = free_port()
    documented = re.search(r"```nginx\n(.*?)```", (ROOT / "docs" / "pilot.md").read_text(), re.DOTALL)[1]
    for theirs, ours in (("10.0.0.1:7860", first_port), ("10.0.0.2:7860", second_port), ("listen 80", port)):
        documented = documented.replace(theirs, f"{'listen ' * ('listen' in theirs)}127.0.0.1:{ours}")
    with _folder() as folder:
        scratch = "".join(f"{kind}_temp_path tmp;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        settings = f"daemon off; pid pid; events {{}} http {{ access_log off; {scratch} {documented} }}"
        (folder / "nginx.conf").write_text(settings)
        with _listening(port, folder, "nginx", "-p", folder, "-c", "nginx.conf", "-e", folder / "log"):
            yield f"http://127.0.0.1:{port}/styling/"

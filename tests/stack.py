"""`python -m tests.stack COMMAND…` runs a command beside real, throwaway PostgreSQL, Redis and OpenSearch."""

import fcntl
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

PACKAGES = {
    "docker-compose": "5.5.1",
    "openjdk": "25.0.2",
    "opensearch": "3.5.0",
    "pgvector": "0.8.1",
    "postgresql": "18.6",
    "redis-server": "8.8.0",
}
# Not under the checkout or a home folder, which the account that runs the servers may be unable to enter.
PREFIX = Path(os.environ.get("TARAZA_STACK_DIR") or "/var/tmp/taraza-stack").resolve()
BIN = PREFIX / "bin"
OPENSEARCH = PREFIX / "libexec" / "opensearch"
NOBODY = 65534
# PostgreSQL and OpenSearch refuse to run as root.
ACCOUNT = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
START_SECONDS = 180


def install():
    with suppress(FileExistsError):
        PREFIX.mkdir(parents=True)
        PREFIX.chmod(0o755)
    if PREFIX.stat().st_uid not in (0, os.geteuid()):
        sys.exit(f"{PREFIX} belongs to another user. Set TARAZA_STACK_DIR to a folder of your own.")
    lock = os.open(PREFIX, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        records = PREFIX / "conda-meta"
        if not all(any(records.glob(f"{name}-{version}-*.json")) for name, version in PACKAGES.items()):
            _download()
        if not (plugins := OPENSEARCH / "plugins").exists():  # The package omits it, and the server needs it.
            plugins.mkdir()
            plugins.chmod(0o755)
    finally:
        os.close(lock)


def _download():
    if not shutil.which("micromamba"):
        sys.exit(
            "The test servers are installed with micromamba, which is not on PATH. "
            "Install it (https://mamba.readthedocs.io), or run `make test`, which needs no server."
        )
    print(f"Installing the test servers in {PREFIX}", file=sys.stderr)
    # `create` would replace the folder whose lock is held, so mark it as an environment and `install`.
    subprocess.run(["mkdir", "-p", PREFIX / "conda-meta"], check=True, umask=0o022)
    (PREFIX / "conda-meta" / "history").touch()
    command = ["micromamba", "install", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
    pins = [f"{name}=={version}" for name, version in PACKAGES.items()]
    if subprocess.run([*command, "--prefix", PREFIX, *pins], stdout=sys.stderr, umask=0o022).returncode:
        sys.exit("micromamba could not install the test servers.")


def free_ports(count):
    with ExitStack() as held:
        return [
            held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)
        ]


class Server:
    """One server, with a folder that lasts as long as the `with` block. `wait` returns once it answers."""

    stop_signal = "KILL"

    def __init__(self, *ports, parent="/tmp"):
        self.port, *self.other_ports = ports
        self.parent, self._running = parent, ExitStack()

    def __enter__(self):
        with ExitStack() as undo:
            self.folder = Path(
                undo.enter_context(tempfile.TemporaryDirectory(prefix="taraza-", dir=self.parent))
            )
            self.command = self.prepare()
            if ACCOUNT:
                for path in (self.folder, *self.folder.rglob("*")):
                    os.chown(path, NOBODY, NOBODY)
            self.process = undo.enter_context(self._running).enter_context(self._started(self.command))
            self._undo = undo.pop_all()
        return self

    def __exit__(self, *exception):
        self._undo.close()

    def kill(self):
        self._running.close()

    @contextmanager
    def down(self):
        """It crashes before the block, and answers again after it, from what is in its folder."""
        self.kill()
        yield
        self.process = self._running.enter_context(self._started(self.command))
        self.wait()

    @contextmanager
    def _started(self, command):
        with (self.folder / "log").open("w") as log:
            process = subprocess.Popen(
                command,
                cwd=self.folder,
                env={"PATH": f"{BIN}:{os.defpath}", "LANG": "C"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **ACCOUNT,
            )
        # This shell stops the server when its input closes, which happens even if we are killed outright.
        stopper = ["sh", "-c", f"read _; kill -s {self.stop_signal} -- -{process.pid} 2>/dev/null"]
        with process, subprocess.Popen(stopper, stdin=subprocess.PIPE, start_new_session=True):
            yield process

    def wait(self):
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                if self.answers():
                    return self
            time.sleep(0.1)
        sys.exit(f"{type(self).__name__} did not start:\n{(self.folder / 'log').read_text()[-4000:]}")


class PostgreSQL(Server):
    stop_signal = "QUIT"  # As quick as KILL, and it frees the shared memory.

    def prepare(self):
        self.password = secrets.token_hex(16)
        (self.folder / "password").write_text(self.password)
        self.url = f"postgres://postgres:{self.password}@127.0.0.1:{self.port}/postgres"
        script = (
            "[ -d data ] || "
            "initdb -D data -U postgres --pwfile password --auth password -E UTF8 --locale C --no-sync && "
            f"exec postgres -D data -h 127.0.0.1 -p {self.port} -k '' -c fsync=off"
        )
        return ["sh", "-c", script]

    def answers(self):
        probe = [BIN / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(self.port), "-U", "postgres"]
        return subprocess.run(probe).returncode == 0


class Redis(Server):
    def prepare(self):
        self.url = f"redis://127.0.0.1:{self.port}/0"
        options = {"bind": "127.0.0.1", "port": self.port, "save": '""', "databases": 1024}
        (self.folder / "redis.conf").write_text("".join(f"{k} {v}\n" for k, v in options.items()))
        return [BIN / "redis-server", "redis.conf"]

    def answers(self):
        return self.ask("PING") == "+PONG"

    def ask(self, command):
        with socket.create_connection(("127.0.0.1", self.port), timeout=5) as client:
            client.sendall(f"{command}\r\n".encode())
            return client.recv(64).decode().strip()


class OpenSearch(Server):
    discovery = {"discovery.type": "single-node"}

    def prepare(self):
        self.url = f"http://127.0.0.1:{self.port}"
        config = self.folder / "config"
        config.mkdir()
        shutil.copy(OPENSEARCH / "config" / "log4j2.properties", config)
        options = {
            **self.discovery,
            "network.host": "127.0.0.1",
            "http.port": self.port,
            "transport.port": self.other_ports[0],
            "path.data": self.folder / "data",
            "path.logs": self.folder / "logs",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        (config / "opensearch.yml").write_text("".join(f"{k}: {v}\n" for k, v in options.items()))
        # bin/opensearch would start five other JVMs first, only to work out these arguments.
        return [
            PREFIX / "lib" / "jvm" / "bin" / "java",
            *("-Xms512m", "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"),
            f"-javaagent:{OPENSEARCH / 'agent' / 'opensearch-agent.jar'}",
            "--enable-native-access=ALL-UNNAMED",
            "-Dlog4j2.disable.jmx=true",
            f"-Djava.io.tmpdir={self.folder}",
            f"-Dopensearch.path.home={OPENSEARCH}",
            f"-Dopensearch.path.conf={config}",
            "-Dopensearch.distribution.type=tar",
            *("-cp", f"{OPENSEARCH}/lib/*", "org.opensearch.bootstrap.OpenSearch"),
        ]

    def answers(self):
        client = HTTPConnection("127.0.0.1", self.port, timeout=10)
        try:
            client.request("GET", "/_cluster/health?wait_for_status=yellow&timeout=5s")
            return client.getresponse().status == 200
        finally:
            client.close()


@contextmanager
def cluster():
    """Two nodes of OpenSearch that both hold data. Only the first manages, so the second may die."""
    ports = free_ports(4)
    manager, other = OpenSearch(*ports[:2]), OpenSearch(*ports[2:])
    seeds = {"discovery.seed_hosts": f"127.0.0.1:{ports[1]}"}
    manager.discovery = {**seeds, "node.name": "manager", "cluster.initial_cluster_manager_nodes": "manager"}
    other.discovery = {**seeds, "node.name": "other", "node.roles": "[data]"}
    with manager, other:
        yield manager.wait(), other.wait()


def main(command):
    if not command:
        sys.exit("Usage: python -m tests.stack COMMAND…")
    if not shutil.which(command[0]):
        sys.exit(f"{command[0]}: command not found")
    for name in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(name, lambda number, frame: sys.exit(128 + number))
    install()
    ports = free_ports(4)
    with OpenSearch(*ports[:2]) as opensearch, PostgreSQL(ports[2]) as postgres, Redis(ports[3]) as redis:
        servers = {"DATABASE": postgres, "REDIS": redis, "OPENSEARCH": opensearch}
        urls = {f"TARAZA_TEST_{name}_URL": server.wait().url for name, server in servers.items()}
        with subprocess.Popen(command, env=os.environ | urls) as child:
            # The servers stay up while the command cleans up after a signal.
            for name in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                signal.signal(name, lambda number, frame: child.send_signal(number))
            if sys.stdin.isatty():  # Ctrl-C reaches the command by itself, and a second would cut it short.
                signal.signal(signal.SIGINT, signal.SIG_IGN)
        return child.returncode if child.returncode >= 0 else 128 - child.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

"""A real PgBouncer in front of a test's PostgreSQL."""

from tests.deploy.programs import Daemon
from tests.harness import unique


class PgBouncer(Daemon):
    """For the length of a `with`. `mode` is "session" or "transaction"."""

    def __init__(self, cluster, mode):
        super().__init__(cluster.directory, "pgbouncer")
        self._port, settings = cluster.port, cluster.directory / f"{unique('pgbouncer')}.ini"
        settings.write_text(
            f"[databases]\n* = host=127.0.0.1 port={cluster.port} user=scopa\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.address.rpartition(':')[2]}\n"
            f"unix_socket_dir =\nauth_type = any\npool_mode = {mode}\n"
        )
        self.command += [*(["--user", cluster.user] if cluster.user else []), settings]

    def url(self, database):
        return database.replace(f"127.0.0.1:{self._port}", self.address)

"""A PostgreSQL primary with a synchronous standby."""

from tests.faults.checker import sql
from tests.harness import Postgres, wait_until

_SETTINGS = """
synchronous_standby_names = '*'
wal_keep_size = 256MB
wal_retrieve_retry_interval = 100ms
"""


class PrimaryAndStandby:
    """Two clusters with the database `postgres`, for the length of a `with`. The standby is listed first."""

    def __enter__(self):
        self.primary, self.standby = Postgres(), Postgres(empty=True)
        self.clusters = self.standby, self.primary
        with (self.primary.directory / "data/postgresql.conf").open("a") as settings:
            settings.write(_SETTINGS)
        self.primary.start()
        self._copy_primary()
        return self

    def __exit__(self, *_):
        for cluster in self.clusters:
            cluster.remove()

    def url(self, ports=None):
        """Lists both clusters, or the ports that lead to them."""
        ports = ports or [cluster.port for cluster in self.clusters]
        return f"postgresql://scopa@{','.join(f'127.0.0.1:{port}' for port in ports)}/postgres"

    def promote(self):
        """Make the standby the primary. Its commits wait until it has a standby of its own."""
        self.standby.promote()
        self.primary, self.standby = self.standby, self.primary

    def replace_standby(self):
        """Build a new one in the place of a cluster that has been told to stop."""
        self.standby.wait_until_stopped()
        self._copy_primary()

    def wait_for_standby(self):
        in_step = "SELECT 1 FROM pg_stat_replication WHERE sync_state = 'sync' AND state = 'streaming'"
        wait_until(lambda: sql(self.url([self.primary.port]), in_step))

    def _copy_primary(self):
        self.standby.copy_as_standby(self.primary)
        self.standby.start()
        self.wait_for_standby()

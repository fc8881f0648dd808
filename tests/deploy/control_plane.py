"""A Kubernetes control plane on loopback. It has no nodes, so pods are created but never run."""

import contextlib
import json
import secrets
import subprocess

from tests.deploy.programs import Daemon, output_of, program
from tests.harness import free_port, wait_until

_CONTROLLERS = "deployment,replicaset,serviceaccount,disruption,horizontalpodautoscaling"


class Cluster:
    def __init__(self, directory):
        self.kubeconfig = directory / "kubeconfig"
        self._kubectl = ["kubectl", f"--kubeconfig={self.kubeconfig}", f"--cache-dir={directory / 'cache'}"]

    def kubectl(self, *args):
        return output_of(*self._kubectl, *args)

    def get(self, *args):
        return json.loads(self.kubectl("get", "--output=json", *args))

    def is_ready(self):
        command = [program("kubectl"), *self._kubectl[1:], "get", "--raw=/readyz"]
        return subprocess.run(command, capture_output=True).returncode == 0


@contextlib.contextmanager
def control_plane(directory):
    """Runs etcd, the API server and the controllers that act on our manifests, and gives a `Cluster`."""
    key, certificate, token = directory / "key.pem", directory / "certificate.pem", secrets.token_hex(16)
    subject = ["-subj", "/CN=cluster", "-addext", "subjectAltName=IP:127.0.0.1"]
    output_of(
        "openssl",
        "req",
        "-x509",
        "-nodes",
        "-newkey",
        "rsa:2048",
        *subject,
        "-keyout",
        key,
        "-out",
        certificate,
    )
    (directory / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")

    etcd, peer = Daemon(directory, "etcd"), f"http://127.0.0.1:{free_port()}"
    etcd.command += [
        f"--data-dir={directory / 'etcd'}",
        f"--listen-client-urls=http://{etcd.address}",
        f"--advertise-client-urls=http://{etcd.address}",
        f"--listen-peer-urls={peer}",
        f"--initial-advertise-peer-urls={peer}",
        f"--initial-cluster=default={peer}",
    ]
    api = Daemon(directory, "kube-apiserver")
    api.command += [
        f"--etcd-servers=http://{etcd.address}",
        "--bind-address=127.0.0.1",
        f"--secure-port={api.port}",
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",  # the default refuses a loopback address
        "--service-cluster-ip-range=192.0.2.0/24",
        f"--tls-cert-file={certificate}",
        f"--tls-private-key-file={key}",
        f"--token-auth-file={directory / 'tokens.csv'}",
        "--authorization-mode=RBAC",
        "--service-account-issuer=test",
        f"--service-account-key-file={key}",
        f"--service-account-signing-key-file={key}",
    ]
    cluster = Cluster(directory)
    access = {"server": f"https://{api.address}", "certificate-authority": str(certificate)}
    kubeconfig = {
        "clusters": [{"name": "test", "cluster": access}],
        "users": [{"name": "admin", "user": {"token": token}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "admin"}}],
        "current-context": "test",
    }
    cluster.kubeconfig.write_text(json.dumps(kubeconfig))
    controllers = Daemon(directory, "kube-controller-manager")
    controllers.command += [
        f"--kubeconfig={cluster.kubeconfig}",
        "--bind-address=127.0.0.1",
        f"--secure-port={controllers.port}",
        "--leader-elect=false",
        "--horizontal-pod-autoscaler-sync-period=500ms",
        f"--controllers={_CONTROLLERS}",
    ]
    with etcd, api:
        wait_until(cluster.is_ready, timeout=90)
        with controllers:
            yield cluster

"""A certificate is refused at the start, by the name of its key, exactly when gRPC cannot use it."""

import asyncio
import codecs
import contextlib
import functools
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from scopa.client import ScopaError, Tls, connect
from scopa.wire.certificates import read_authorities, read_identity
from tests.deploy.programs import output_of
from tests.harness import scopa

CURVES = ("P-192", "P-224", "P-256", "P-384", "P-521", "secp256k1", "brainpoolP256r1")
KEYS = {
    **{curve: ["ec", "-pkeyopt", f"ec_paramgen_curve:{curve}"] for curve in CURVES},
    "explicit parameters": ["ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-pkeyopt", "ec_param_enc:explicit"],
    "RSA": ["rsa:2048"],
    "RSA-PSS": ["rsa-pss"],
    "Ed25519": ["ed25519"],
    "Ed448": ["ed448"],
}


@pytest.fixture(scope="module")
def issue(tmp_path_factory):
    """Gives the paths of a certificate and its key. Without an `issuer` it is an authority."""

    @functools.cache
    def issue(kind, issuer=None):
        folder = tmp_path_factory.mktemp("certificate")
        cert, key = folder / "cert.pem", folder / "key.pem"
        args = [
            "-subj",
            f"/CN={folder.name}",
            "-newkey",
            *KEYS.get(kind, [kind]),
            "-out",
            cert,
            "-keyout",
            key,
        ]
        if issuer:
            args += ["-CA", issuer[0], "-CAkey", issuer[1], "-addext", "subjectAltName=IP:127.0.0.1"]
        output_of("openssl", "req", "-x509", "-nodes", *args)
        return cert, key

    return issue


def grpc_connects(server_pair, server_ca, client_pair, client_ca):
    """Whether gRPC itself completes a mutual TLS handshake with these files."""

    def key_and_cert(pair):
        return pair[1].read_bytes(), pair[0].read_bytes()

    server = grpc.server(ThreadPoolExecutor(1))
    try:
        port = server.add_secure_port(
            "127.0.0.1:0",
            grpc.ssl_server_credentials([key_and_cert(server_pair)], client_ca[0].read_bytes(), True),
        )
    except RuntimeError:
        return False
    server.start()
    credentials = grpc.ssl_channel_credentials(server_ca[0].read_bytes(), *key_and_cert(client_pair))
    with grpc.secure_channel(f"127.0.0.1:{port}", credentials, [("grpc.enable_http_proxy", 0)]) as channel:
        code = channel.unary_unary("/none/None").future(b"", timeout=30).code()
    server.stop(None)
    return code is grpc.StatusCode.UNIMPLEMENTED


def expect(usable, kind):
    return (
        contextlib.nullcontext() if usable else pytest.raises(ValueError, match=f"(?i)gRPC cannot .*{kind}")
    )


@pytest.mark.parametrize("kind", KEYS)
def test_the_check_agrees_with_grpc(issue, kind):
    ca = issue("P-256")
    good, tried = issue("P-256", ca), issue(kind, ca)
    for usable in (grpc_connects(tried, ca, good, ca), grpc_connects(good, ca, tried, ca)):
        with expect(usable, kind):
            read_identity(*tried)

    tried_ca = issue(kind)
    signed = issue("P-256", tried_ca)
    for usable in (grpc_connects(signed, tried_ca, good, ca), grpc_connects(good, ca, signed, tried_ca)):
        with expect(usable, kind):
            read_authorities(tried_ca[0])


def test_the_server_refuses_at_the_start(issue, tmp_path):
    def failure(pair, client_ca):
        flags = ["--tls-cert", pair[0], "--tls-key", pair[1], "--tls-client-ca", client_ca[0]]
        result = scopa("serve", "--listen", "127.0.0.1:0", "--metrics-listen", "off", *flags, cwd=tmp_path)
        assert result.returncode == 1
        return result.stderr

    ca = issue("P-256")
    pair = issue("Ed25519", ca)
    assert (
        failure(pair, ca)
        == f"scopa: gRPC cannot use the key of {pair[0]} (Ed25519): use RSA, P-256 or P-384\n"
    )
    assert "(Ed448)" in failure(issue("P-256", ca), issue("Ed448"))


async def test_the_client_refuses_before_it_connects(issue, server):
    cert, key = issue("P-521", issue("P-256"))
    for tls, kind in [(Tls(cert=cert, key=key), "P-521"), (Tls(ca=issue("Ed448")[0]), "Ed448")]:
        with pytest.raises(ValueError, match=kind):
            await connect(server.address, tls=tls).__aenter__()


async def test_a_proxy_with_an_unusable_key_is_explained(issue):
    ca, context = issue("P-256"), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*issue("Ed25519", ca))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(30)

        def handshake():
            with contextlib.suppress(ssl.SSLError):
                context.wrap_socket(listener.accept()[0], server_side=True)

        proxy = asyncio.create_task(asyncio.to_thread(handshake))
        with pytest.raises(ScopaError, match="a key that gRPC cannot use"):
            await connect(f"127.0.0.1:{listener.getsockname()[1]}", tls=Tls(ca=ca[0])).__aenter__()
        await proxy


def test_a_short_rsa_key_is_called_weak(issue):
    with pytest.raises(ValueError, match="2048 bits"):
        read_identity(*issue("rsa:1024"))


def test_files_as_people_make_them_are_accepted(issue, tmp_path):
    ca = issue("P-256")
    cert, key = issue("P-256", ca)
    both = b"Bag Attributes\n" + key.read_bytes() + cert.read_bytes() + issue("Ed448")[0].read_bytes()
    (tmp_path / "both.pem").write_bytes(both.replace(b"\n", b"\r\n"))
    assert read_identity(tmp_path / "both.pem", tmp_path / "both.pem")
    bundle = issue("Ed448")[0].read_bytes() + ca[0].read_bytes()
    (tmp_path / "bundle.pem").write_bytes(codecs.BOM_UTF8 + bundle)
    assert read_authorities(tmp_path / "bundle.pem") == bundle

"""Reads the PEM files of TLS, for server and client, and refuses those that gRPC cannot use.

Given such a file, gRPC fails to bind or fails every handshake, and does not say why. Everything here raises
ValueError with a message that names the file and the cause.
"""

import codecs
import ssl
from pathlib import Path

from asn1crypto import pem, x509

# The kinds of key that gRPC's TLS library supports. It verifies more kinds than it uses in a handshake.
_HANDSHAKE_KEYS = ("RSA", "P-256", "P-384")
_AUTHORITY_KEYS = (*_HANDSHAKE_KEYS, "P-224", "P-521", "Ed25519")

_USUAL_NAMES = {
    "rsa": "RSA",
    "rsassa_pss": "RSA-PSS",
    "dsa": "DSA",
    "ed25519": "Ed25519",
    "ed448": "Ed448",
    **{f"secp{bits}r1": f"P-{bits}" for bits in (192, 224, 256, 384, 521)},
}


def read_identity(cert: Path | str, key: Path | str) -> tuple[bytes, bytes]:
    """A certificate chain and its private key, in that order."""
    chain, private_key = _read(cert), _read(key)
    if (kinds := _key_kinds(chain)) and kinds[0] not in _HANDSHAKE_KEYS:
        raise ValueError(f"gRPC cannot use the key of {cert} ({kinds[0]}): use RSA, P-256 or P-384")
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(cert, key, password="")
    except ssl.SSLError as error:
        if error.reason in ("EE_KEY_TOO_SMALL", "CA_KEY_TOO_SMALL", "CA_MD_TOO_WEAK"):
            raise ValueError(f"{cert} is too weak: use RSA keys of 2048 bits or more, and SHA-256") from None
        raise ValueError(f"{cert} and {key} are not a PEM certificate and its unencrypted key") from None
    return chain, private_key


def read_authorities(path: Path | str) -> bytes:
    """The certificates of one authority or more. It is enough that gRPC can use one of them."""
    bundle = _read(path)
    if not (kinds := _key_kinds(bundle)):
        raise ValueError(f"{path} is not a PEM certificate")
    if not set(kinds).intersection(_AUTHORITY_KEYS):
        raise ValueError(
            f"gRPC cannot verify with the key of {path} ({kinds[0]}): use RSA, P-256, P-384, P-521 or Ed25519"
        )
    return bundle


def _key_kinds(text: bytes) -> list[str]:
    """The kind of key of each certificate in a PEM file. Empty if the file is malformed."""
    try:
        blocks = pem.unarmor(text, multiple=True)
        return [_key_kind(der) for label, _, der in blocks if label.endswith("CERTIFICATE")]
    except ValueError:
        return []


def _key_kind(der: bytes) -> str:
    algorithm = x509.Certificate.load(der).public_key["algorithm"]
    name: str = algorithm["algorithm"].native
    if name == "ec":
        curve = algorithm["parameters"]
        name = curve.native if curve.name == "named" else "an elliptic curve with explicit parameters"
    return _USUAL_NAMES.get(name, name)


def _read(path: Path | str) -> bytes:
    try:
        return Path(path).read_bytes().removeprefix(codecs.BOM_UTF8)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None

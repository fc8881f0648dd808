"""An identity provider's keys and tokens, made by the test itself."""

import json
import time

import jwt
from cryptography.hazmat.primitives.asymmetric import ec

from tests.harness import unique

ISSUER, AUDIENCE = "https://id.example.com/", "scopa"


class Key:
    def __init__(self, key_id=None):
        self.id, self.private = key_id or unique("key"), ec.generate_private_key(ec.SECP256R1())

    def sign(self, subject, **claims):
        """A claim that is given as None is left out."""
        now = int(time.time())
        claims = {"iss": ISSUER, "aud": AUDIENCE, "sub": subject, "iat": now, "exp": now + 600, **claims}
        present = {name: value for name, value in claims.items() if value is not None}
        return jwt.encode(present, self.private, "ES256", {"kid": self.id})


def key_set(*keys):
    public = jwt.algorithms.ECAlgorithm.to_jwk
    return json.dumps({"keys": [{**public(key.private.public_key(), True), "kid": key.id} for key in keys]})


def jwt_flags(keys, issuer=ISSUER):
    return "--jwt-keys", keys, "--jwt-issuer", issuer, "--jwt-audience", AUDIENCE

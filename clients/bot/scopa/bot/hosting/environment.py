"""The environment variables of a hosted bot."""

import ipaddress
import os
from collections.abc import Mapping


def bot_environment(server: str, variables: Mapping[str, str]) -> dict[str, str]:
    """This process's environment for a bot of `server`, with `variables` in place of our own SCOPA_* ones."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("SCOPA_")}
    host = server.rpartition(":")[0].strip("[]")
    if _is_this_machine(host):
        environment |= _bypass_proxy(host, environment)
    return {**environment, **variables, "SCOPA_SERVER": server, "PYTHONUNBUFFERED": "1"}


def _is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.lower() == "localhost"
    return address.is_loopback or address.is_unspecified


def _bypass_proxy(host: str, environment: Mapping[str, str]) -> dict[str, str]:
    """Add `host` to the hosts that gRPC reaches without a proxy. The bot's other traffic keeps its proxy.

    gRPC for Node.js and the libraries built on its C core (Python, C++, Ruby, PHP) send even loopback
    connections to $grpc_proxy, $https_proxy or $http_proxy. They take their exceptions from $no_grpc_proxy,
    or else from $no_proxy. Go never uses a proxy for loopback.
    """
    exceptions = environment.get("no_grpc_proxy") or environment.get("no_proxy")
    return {"no_grpc_proxy": f"{exceptions},{host}" if exceptions else host}

"""Reflection, with real tools that have no .proto files."""

import json
import sys
from pathlib import Path

import pytest

from tests.deploy.programs import output_of

BUF = str(Path(sys.executable).with_name("buf"))
SERVICES = {
    "scopa.v1.GameService",
    "scopa.v1.LadderService",
    "scopa.v1.AdminService",
    "grpc.health.v1.Health",
}


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.mark.parametrize("version", ["v1", "v1alpha"])
def test_buf_curl_makes_a_call_with_either_version_alone(server, version):
    flags = ["--protocol=grpc", "--http2-prior-knowledge", f"--reflect-protocol=grpc-{version}"]
    url = f"http://{server.address}/scopa.v1.GameService/GetServerInfo"
    assert "greedy" in json.loads(output_of(BUF, "curl", *flags, "--data={}", url))["houseBots"]


@pytest.mark.parametrize("version", ["v1", "v1alpha"])
def test_grpcurl_lists_the_services_with_either_version(server, version):
    method = f"grpc.reflection.{version}.ServerReflection/ServerReflectionInfo"
    answer = output_of("grpcurl", "-plaintext", "-d", '{"list_services": ""}', server.address, method)
    assert {each["name"] for each in json.loads(answer)["list_services_response"]["service"]} > SERVICES


def test_grpcurl_can_describe_every_service_that_is_listed(server):
    listed = output_of("grpcurl", "-plaintext", server.address, "list").split()
    described = output_of("grpcurl", "-plaintext", server.address, "describe")
    assert all(f"{name} is a service" in described for name in listed)

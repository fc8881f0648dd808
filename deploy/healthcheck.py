"""The image's health check: exits 0 while the server is ready."""

import os
import sys

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

port = os.environ["SCOPA_HEALTH_LISTEN"].rpartition(":")[2]
with grpc.insecure_channel(f"127.0.0.1:{port}", [("grpc.enable_http_proxy", 0)]) as channel:
    try:
        answer = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(), timeout=3)
    except grpc.RpcError:
        sys.exit("the server does not answer")
if answer.status != health_pb2.HealthCheckResponse.SERVING:
    sys.exit("the server is not ready")

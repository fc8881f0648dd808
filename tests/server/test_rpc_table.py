from google.protobuf.message_factory import GetMessageClass

from scopa.server.api.rpcs import RPCS, ServerStream, Token, TwoWayStream, Unary
from tests.server.calls import METHODS

KINDS = {(False, False): Unary, (False, True): ServerStream, (True, True): TwoWayStream}


def test_each_rpc_of_the_proto_files_is_in_the_table_once():
    listed = sorted((rpc.name, rpc.service, type(rpc), rpc.request, rpc.response) for rpc in RPCS)
    assert listed == [
        (
            name,
            method.containing_service.full_name,
            KINDS[method.client_streaming, method.server_streaming],
            GetMessageClass(method.input_type),
            GetMessageClass(method.output_type),
        )
        for name, method in sorted(METHODS.items())
    ]


def test_every_call_of_the_admin_service_needs_the_admin_token():
    tokens = {rpc.name: rpc.token for rpc in RPCS if rpc.service == "scopa.v1.AdminService"}
    others = {name: token for name, token in tokens.items() if token is not Token.ADMIN}
    assert others == {"ListResults": Token.RESULTS, "WatchResults": Token.RESULTS}

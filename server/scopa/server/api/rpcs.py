"""Every RPC and its handler. A test checks this table against the .proto files."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any, Generic, TypeVar

from google.protobuf.message import Message

from scopa.server.api import (
    account,
    admin,
    game,
    ladders,
    matchmaking,
    play,
    players,
    records,
    results,
    watch,
)
from scopa.server.api.call import Call
from scopa.server.api.channel import Channel
from scopa.v1 import admin_service_pb2 as admin_pb
from scopa.v1 import game_service_pb2 as game_pb
from scopa.v1 import ladder_service_pb2 as ladder_pb

_Request = TypeVar("_Request", bound=Message)
_Response = TypeVar("_Response", bound=Message)


class Token(Enum):
    OPTIONAL = auto()  # checked if there is one; a handler that needs a player calls `require_player`
    IGNORED = auto()  # so that a client with an outdated token can still ask about the server and register
    ADMIN = auto()
    RESULTS = auto()  # the administrator's token or the results token


@dataclass
class _Rpc(Generic[_Request, _Response]):
    request: type[_Request]
    response: type[_Response]

    @cached_property
    def name(self) -> str:
        """Such as "GetMatch". `buf lint` makes sure that every request is named after its RPC."""
        return self.request.DESCRIPTOR.name.removesuffix("Request")

    @cached_property
    def service(self) -> str:
        """Such as "scopa.v1.GameService": the one service in the file that defines the request."""
        [service] = self.request.DESCRIPTOR.file.services_by_name.values()
        return str(service.full_name)


@dataclass
class Unary(_Rpc[_Request, _Response]):
    handler: Callable[[Call, _Request], Awaitable[_Response]]
    token: Token = Token.OPTIONAL
    # How many of one caller's calls run at a time; the rest wait. This keeps the database's queue short for
    # everybody else. None is for calls that only go to the committer, which is fair to callers already.
    at_once: int | None = 4


@dataclass
class ServerStream(_Rpc[_Request, _Response]):
    handler: Callable[[Call, _Request, Channel], Awaitable[None]]
    token: Token = Token.OPTIONAL


@dataclass
class TwoWayStream(_Rpc[_Request, _Response]):
    handler: Callable[[Call, Channel], Awaitable[None]]
    token: Token = Token.OPTIONAL


Rpc = Unary[Any, Any] | ServerStream[Any, Any] | TwoWayStream[Any, Any]

# A tuple without an annotation: with one, mypy would not check each handler against its messages.
RPCS = (
    Unary(game_pb.GetServerInfoRequest, game_pb.GetServerInfoResponse, game.get_server_info, Token.IGNORED),
    Unary(game_pb.RegisterRequest, game_pb.RegisterResponse, account.register, Token.IGNORED),
    Unary(game_pb.GetCallerRequest, game_pb.GetCallerResponse, account.get_caller),
    Unary(
        game_pb.ChangeDisplayNameRequest,
        game_pb.ChangeDisplayNameResponse,
        account.change_display_name,
        at_once=1,
    ),
    Unary(game_pb.CreateMatchRequest, game_pb.CreateMatchResponse, game.create_match),
    Unary(game_pb.FindMatchRequest, game_pb.FindMatchResponse, game.find_match),
    Unary(game_pb.JoinMatchRequest, game_pb.JoinMatchResponse, game.join_match),
    Unary(game_pb.InviteToSeatRequest, game_pb.InviteToSeatResponse, game.invite_to_seat),
    Unary(game_pb.RematchRequest, game_pb.RematchResponse, game.rematch),
    Unary(game_pb.LeaveMatchRequest, game_pb.LeaveMatchResponse, game.leave_match),
    Unary(game_pb.ListMatchesRequest, game_pb.ListMatchesResponse, game.list_matches),
    Unary(game_pb.GetMatchRequest, game_pb.GetMatchResponse, game.get_match),
    Unary(game_pb.MakeMoveRequest, game_pb.MakeMoveResponse, game.make_move, at_once=None),
    Unary(game_pb.ResignRequest, game_pb.ResignResponse, game.resign, at_once=None),
    ServerStream(game_pb.WatchMatchRequest, game_pb.WatchMatchResponse, watch.watch_match),
    TwoWayStream(game_pb.PlayRequest, game_pb.PlayResponse, play.play),
    ServerStream(game_pb.WatchMyMatchesRequest, game_pb.WatchMyMatchesResponse, play.watch_my_matches),
    Unary(game_pb.ExportRecordRequest, game_pb.ExportRecordResponse, records.export_record),
    Unary(game_pb.GetReplayRequest, game_pb.GetReplayResponse, records.get_replay, at_once=1),
    Unary(ladder_pb.CreateLadderRequest, ladder_pb.CreateLadderResponse, ladders.create_ladder, at_once=1),
    Unary(ladder_pb.JoinLadderRequest, ladder_pb.JoinLadderResponse, ladders.join_ladder, at_once=1),
    Unary(ladder_pb.LeaveLadderRequest, ladder_pb.LeaveLadderResponse, ladders.leave_ladder, at_once=1),
    Unary(ladder_pb.StopLadderRequest, ladder_pb.StopLadderResponse, ladders.stop_ladder, at_once=1),
    Unary(ladder_pb.SuperviseLadderRequest, ladder_pb.SuperviseLadderResponse, ladders.supervise_ladder),
    Unary(ladder_pb.GetLadderRequest, ladder_pb.GetLadderResponse, ladders.get_ladder),
    Unary(ladder_pb.GetLeaderboardRequest, ladder_pb.GetLeaderboardResponse, ladders.get_leaderboard),
    Unary(ladder_pb.ListLadderResultsRequest, ladder_pb.ListLadderResultsResponse, ladders.list_results),
    Unary(
        ladder_pb.ListPublicLaddersRequest,
        ladder_pb.ListPublicLaddersResponse,
        ladders.list_public_ladders,
        at_once=1,
    ),
    Unary(
        ladder_pb.ListLadderMatchesRequest,
        ladder_pb.ListLadderMatchesResponse,
        ladders.list_matches,
        at_once=1,
    ),
    Unary(admin_pb.CreatePlayerRequest, admin_pb.CreatePlayerResponse, admin.create_player, Token.ADMIN),
    Unary(admin_pb.CreateTokenRequest, admin_pb.CreateTokenResponse, admin.create_token, Token.ADMIN),
    Unary(admin_pb.RevokeTokensRequest, admin_pb.RevokeTokensResponse, admin.revoke_tokens, Token.ADMIN),
    Unary(admin_pb.GetPlayerRequest, admin_pb.GetPlayerResponse, players.get_player, Token.ADMIN),
    Unary(admin_pb.ListPlayersRequest, admin_pb.ListPlayersResponse, players.list_players, Token.ADMIN),
    Unary(
        admin_pb.SetDisplayNameRequest, admin_pb.SetDisplayNameResponse, players.set_display_name, Token.ADMIN
    ),
    Unary(admin_pb.SuspendPlayerRequest, admin_pb.SuspendPlayerResponse, players.suspend_player, Token.ADMIN),
    Unary(admin_pb.RestorePlayerRequest, admin_pb.RestorePlayerResponse, players.restore_player, Token.ADMIN),
    Unary(admin_pb.DeletePlayerRequest, admin_pb.DeletePlayerResponse, players.delete_player, Token.ADMIN),
    Unary(admin_pb.AbortMatchRequest, admin_pb.AbortMatchResponse, admin.abort_match, Token.ADMIN),
    Unary(admin_pb.ListLaddersRequest, admin_pb.ListLaddersResponse, admin.list_ladders, Token.ADMIN),
    Unary(admin_pb.RemoveEntrantRequest, admin_pb.RemoveEntrantResponse, admin.remove_entrant, Token.ADMIN),
    Unary(admin_pb.ResetLadderRequest, admin_pb.ResetLadderResponse, admin.reset_ladder, Token.ADMIN),
    Unary(admin_pb.StartMatchRequest, admin_pb.StartMatchResponse, matchmaking.start_match, Token.ADMIN),
    Unary(admin_pb.ListResultsRequest, admin_pb.ListResultsResponse, results.list_results, Token.RESULTS),
    ServerStream(
        admin_pb.WatchResultsRequest, admin_pb.WatchResultsResponse, results.watch_results, Token.RESULTS
    ),
)

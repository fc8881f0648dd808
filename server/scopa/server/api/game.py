"""GameService. game_service.proto says what each call does."""

import time
from dataclasses import asdict
from functools import partial

from scopa.engine import PRESETS, Record, format_record
from scopa.server.api import requests
from scopa.server.api.callers import Caller, Context, Gate
from scopa.server.api.moves import observe_move
from scopa.server.api.play import PlaySession
from scopa.server.api.rates import RateLimit
from scopa.server.api.service import uninterrupted
from scopa.server.api.streams import Streams
from scopa.server.core import Core
from scopa.server.errors import Reason, Refusal
from scopa.server.matches import decisions, ids
from scopa.server.matches.messages import encode_match, encode_snapshot
from scopa.server.matches.room import Follower, Room
from scopa.server.store import matches as stored
from scopa.server.store.rows import Status
from scopa.v1 import game_service_pb2 as pb
from scopa.v1.events_pb2 import Snapshot
from scopa.wire.rules import encode_rules


class GameService:
    def __init__(self, core: Core, gate: Gate, streams: Streams, version: str) -> None:
        self._core, self._gate, self._streams, self._version = core, gate, streams, version
        self._settings, self._limits = core.settings, core.settings.limits
        self._registrations = RateLimit(
            self._limits.max_registrations_per_minute, 60, "registrations in a minute"
        )

    async def get_server_info(
        self, caller: Caller, request: pb.GetServerInfoRequest
    ) -> pb.GetServerInfoResponse:
        limits = asdict(self._limits)
        for name in ("wait_timeout", "idle_timeout"):
            limits[f"{name}_ms"] = round(limits.pop(name) * 1000)
        return pb.GetServerInfoResponse(
            version=self._version,
            presets=map(encode_rules, PRESETS.values()),
            limits=pb.Limits(**limits),
            open_registration=self._settings.open_registration,
            house_bots=self._settings.house_bots,
        )

    async def register(self, caller: Caller, request: pb.RegisterRequest) -> pb.RegisterResponse:
        if not self._settings.open_registration:
            raise Refusal(
                Reason.REGISTRATION_CLOSED, "registration is closed here: ask the administrator for a token"
            )
        self._registrations.take(caller.key)
        name, token = await self._core.players.register(request.name, request.request_id)
        return pb.RegisterResponse(name=name, token=token)

    async def get_caller(self, caller: Caller, request: pb.GetCallerRequest) -> pb.GetCallerResponse:
        return pb.GetCallerResponse(name=caller.require_player())

    @uninterrupted
    async def create_match(self, caller: Caller, request: pb.CreateMatchRequest) -> pb.CreateMatchResponse:
        player, rules, seed = (
            caller.require_player(),
            requests.rules_of(request.rules),
            requests.seed_of(request.seed),
        )
        if len(request.invitees) >= rules.seats:
            raise requests.invalid(f"{rules.preset} has seats for you and at most {rules.seats - 1} invited")
        identity, clock = requests.identity_of(player, request), requests.time_control_of(request)
        invitees = await self._core.players.resolve(list(request.invitees))
        lobby = self._core.lobby
        spec = lobby.new_spec(
            rules, (player, *invitees), clock, seed, private=request.private, seed_chosen=bool(seed)
        )
        return pb.CreateMatchResponse(
            snapshot=self._snapshot(await lobby.create(player, identity, spec), caller)
        )

    @uninterrupted
    async def find_match(self, caller: Caller, request: pb.FindMatchRequest) -> pb.FindMatchResponse:
        player, rules = caller.require_player(), requests.rules_of(request.rules)
        identity, clock = requests.identity_of(player, request), requests.time_control_of(request)
        room = await self._core.lobby.find(player, identity, rules, clock)
        return pb.FindMatchResponse(snapshot=self._snapshot(room, caller))

    @uninterrupted
    async def join_match(self, caller: Caller, request: pb.JoinMatchRequest) -> pb.JoinMatchResponse:
        [result] = await self._core.lobby.join(caller.require_player(), [request.match_id])
        if isinstance(result, BaseException):
            raise result
        return pb.JoinMatchResponse(snapshot=self._snapshot(result.room, caller))

    async def leave_match(self, caller: Caller, request: pb.LeaveMatchRequest) -> pb.LeaveMatchResponse:
        await self._core.committer.submit(request.match_id, partial(decisions.leave, caller.require_player()))
        return pb.LeaveMatchResponse()

    async def list_matches(self, caller: Caller, request: pb.ListMatchesRequest) -> pb.ListMatchesResponse:
        player = caller.require_player() if request.mine else None
        size = requests.page_size_of(request.page_size, self._limits.max_page_size)
        if not set(request.statuses) <= set(Status):
            raise requests.invalid("statuses may hold only waiting, playing and finished")
        if request.page_token and not ids.is_id(request.page_token):
            raise requests.invalid("page_token is not the next_page_token of a list")
        statuses = set(map(Status, request.statuses)) or set(Status)
        before = request.page_token or ids.AFTER_ALL
        found = await self._core.database.read(stored.page, player, statuses, before, size + 1, caller.admin)
        return pb.ListMatchesResponse(
            matches=[encode_match(spec, summary) for spec, summary in found[:size]],
            next_page_token=found[size - 1][0].id if len(found) > size else "",
        )

    async def get_match(self, caller: Caller, request: pb.GetMatchRequest) -> pb.GetMatchResponse:
        return pb.GetMatchResponse(
            snapshot=self._snapshot(await self._visible(request.match_id, caller), caller)
        )

    async def make_move(self, caller: Caller, request: pb.MakeMoveRequest) -> pb.MakeMoveResponse:
        player, received = caller.require_player(), time.perf_counter()
        try:
            done = await self._core.committer.submit(
                request.match_id, requests.move_decision(player, request)
            )
        except Refusal as refusal:
            observe_move(player, request.match_id, received, refusal)
            raise
        observe_move(player, request.match_id, received, done)
        return pb.MakeMoveResponse(sequence=done.sequence)

    async def resign(self, caller: Caller, request: pb.ResignRequest) -> pb.ResignResponse:
        decide = requests.resign_decision(caller.require_player(), request)
        return pb.ResignResponse(
            sequence=(await self._core.committer.submit(request.match_id, decide)).sequence
        )

    async def watch_match(self, caller: Caller, request: pb.WatchMatchRequest, context: Context) -> None:
        with self._streams.open(caller, "WatchMatch") as stream:
            room = await self._visible(request.match_id, caller)

            def on_change(room: Room) -> None:
                if not _may_see(caller, room):
                    stream.close(decisions.not_found(request.match_id))
                elif room.state.outcome:
                    stream.close()

            follower = Follower(caller.player, stream.send, on_change)
            after = request.after_sequence if request.HasField("after_sequence") else None
            room.follow(follower, after, self._core.clock.now())
            try:
                await stream.write_to(context, self._settings.heartbeat)
            finally:
                room.followers.discard(follower)

    async def play(self, caller: Caller, context: Context) -> None:
        player = caller.require_player()
        with self._streams.open(caller, "Play") as stream:
            await PlaySession(self._core, player, stream, self._gate.requests).run(context)

    async def export_record(self, caller: Caller, request: pb.ExportRecordRequest) -> pb.ExportRecordResponse:
        state = (await self._visible(request.match_id, caller)).state
        if not state.outcome:
            raise Refusal(
                Reason.RECORD_NOT_READY, "the match is not over, and its record would show every card"
            )
        if not state.game:
            raise Refusal(Reason.MATCH_NOT_STARTED, "the match never started, so it has no record")
        if state.spec.sealed:
            raise Refusal(Reason.RECORD_NOT_READY, "another match of its ladder still depends on these cards")
        return pb.ExportRecordResponse(
            record=format_record(Record.of(state.game, state.players, state.spec.id))
        )

    async def _visible(self, match_id: str, caller: Caller) -> Room:
        room = (await self._core.committer.submit(match_id, decisions.look)).room
        if not _may_see(caller, room):
            raise decisions.not_found(match_id)
        return room

    def _snapshot(self, room: Room, caller: Caller) -> Snapshot:
        return encode_snapshot(room.state, caller.player, self._core.clock.now())


def _may_see(caller: Caller, room: Room) -> bool:
    return not room.state.spec.private or caller.admin or caller.player in room.state.players

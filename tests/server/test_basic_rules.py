"""A client that does not set all_rules is offered only the rules of version 1.0."""

import asyncio

import grpc

from scopa.v1.game_service_pb2 import PlayRequest
from scopa.v1.game_service_pb2_grpc import GameServiceStub
from tests.server.calls import register


async def snapshots(server, player, all_rules, on_open):
    """The preset of each snapshot on a Play stream."""
    async with grpc.aio.insecure_channel(server.address) as channel, asyncio.timeout(30):
        call = GameServiceStub(channel).Play(metadata=[("authorization", f"Bearer {player.token}")])
        await call.write(PlayRequest(all_rules=all_rules))
        presets = []
        while "trio" not in presets:
            for update in (await call.read()).updates:
                if update.HasField("snapshot"):
                    presets.append(update.snapshot.match.rules.preset)
                    if presets[-1] == "classic":
                        on_open()
        return sorted(presets)


async def test_play_sends_an_invitation_to_other_rules_only_when_asked_or_once_it_is_accepted(server):
    host, guest = register(server), register(server)

    def invite(preset):
        return host.CreateMatch(rules={"preset": preset}, invitees=[guest.name]).snapshot.match.id

    accepted, _, _ = map(invite, ("escoba", "chkobba", "classic"))

    def go_on():
        invite("cirulla")
        guest.JoinMatch(match_id=accepted)
        invite("trio")

    assert await snapshots(server, guest, False, go_on) == ["classic", "escoba", "trio"]
    everything = await snapshots(server, guest, True, lambda: None)
    assert everything == ["chkobba", "cirulla", "classic", "escoba", "trio"]


def test_lists_leave_out_other_rules_and_still_page_through_the_rest(server):
    player = register(server)
    choices = [
        {},
        {"preset": "six"},
        {"cappotto": True},
        {"capture": "CAPTURE_SUM_OR_FIFTEEN"},
        {"napola": True},
    ]
    created = [player.CreateMatch(rules=rules).snapshot.match.id for rules in choices]

    def listed(**fields):
        pages = [player.ListMatches(mine=True, page_size=1, **fields)]
        while token := pages[-1].next_page_token:
            pages.append(player.ListMatches(mine=True, page_size=1, page_token=token, **fields))
        return {match.id for page in pages for match in page.matches}

    assert (listed(), listed(all_rules=True)) == ({created[0], created[-1]}, set(created))
    assert [len(player.GetServerInfo(all_rules=each).presets) for each in (False, True)] == [8, 12]

"""Today's SDK and commands, against a server with a preset, rules and categories that they do not know."""

import asyncio
import json

import pytest
from google.protobuf.message_factory import GetMessageClass

from scopa.bot.support import built_in_supports
from scopa.cli.check.later_version import _parts
from scopa.cli.check.proxy import Proxy
from scopa.client import connect
from scopa.engine import PRESETS, Category, DealEnded, RecordError, Rules, RulesError
from scopa.v1 import game_service_pb2, ladder_service_pb2, rules_pb2, score_pb2
from scopa.wire.rules import decode_rule_options, decode_rules, encode_rules
from tests.client.support import play_out, player
from tests.harness import scopa, unique

UNKNOWN_FIELD = b"\xc0\x3e\x01"  # number 1000, true
RESPONSES = {
    f"/{service.full_name}/{method.name}": GetMessageClass(method.output_type)
    for module in (game_service_pb2, ladder_service_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
}


class LaterServer(Proxy):
    """Presents `classic` as a new game, with a new capture, a new rule, a new category and a new ending."""

    def _pass_back(self, method, response):
        message = RESPONSES[method].FromString(response)
        for part in list(_parts(message)):
            match part.DESCRIPTOR.name:
                case "Rules" if part.preset == "classic":
                    part.preset, part.capture = "scopetta", 99
                    part.MergeFromString(UNKNOWN_FIELD)
                case "CategoryScore" | "CategoryPoints" if part.category == score_pb2.CATEGORY_PRIMIERA:
                    part.category = 99
                case "DealScore":
                    part.ClearField("primiera_cards")
                case "Outcome":
                    part.termination = 99
                case "ExportRecordResponse":
                    part.record = part.record.replace('"classic"', '"scopetta"')
        return message.SerializeToString()


@pytest.fixture
async def address(server):
    proxy = LaterServer(server.address, lambda refusal: None)
    await proxy.start()
    yield proxy.address
    await proxy.close()


@pytest.mark.parametrize(
    "change", [{"preset": "scopetta"}, {"capture": 99}, {"opening": 99}, {"target": 500}, {"seats": 5}, None]
)
def test_any_unknown_part_marks_the_rules_and_keeps_them_from_requests_and_from_the_expert(change):
    message = encode_rules(Rules.of("classic", napola=True))
    message.MergeFromString(rules_pb2.Rules(**change).SerializeToString() if change else UNKNOWN_FIELD)
    rules = decode_rules(message)
    assert rules.partly_unknown and rules.napola and isinstance(rules.overrides, dict)
    assert not built_in_supports("expert", rules)
    with pytest.raises(RulesError, match="does not know all the rules"):
        rules.as_options()


def test_a_server_refuses_an_option_that_it_does_not_know():
    with pytest.raises(RulesError, match="from a later version"):
        decode_rule_options(rules_pb2.RuleOptions.FromString(UNKNOWN_FIELD))


async def test_the_sdk_plays_such_a_match_and_keeps_every_line_of_its_score(address):
    async with player(address) as client, client.play() as session:
        assert [rules.preset for rules in client.info.presets] == [
            name for name in PRESETS if name != "classic"
        ]
        match = (await client.create_match("greedy", rules=Rules.of("classic", target=1))).match
        updates = await play_out(session)
        with pytest.raises(RecordError, match="unknown preset 'scopetta'"):
            await client.export_record(match.id)
    assert (match.rules.preset, match.rules.partly_unknown) == ("scopetta", True)
    score = next(update.event.score for update in updates if isinstance(update.event, DealEnded))
    assert [line.category for line in score.categories if line.category not in list(Category)] == [
        "unknown_99"
    ]
    assert tuple(map(sum, zip(*(line.points for line in score.categories), strict=True))) == score.points


async def test_the_commands_play_list_watch_and_export_such_a_match(address, tmp_path):
    async def run(*args, **options):
        done = await asyncio.to_thread(scopa, *args, "--server", address, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    me, file = ["--name", unique("ada")], tmp_path / "record.jsonl"
    terms = ["--vs", "greedy", "--rules", "classic", "--target", 1, "--record", file]
    played = await run("play", *me, *terms, input="rules\nhint\npiles\n" + "1\n" * 999)
    assert "scopetta" in played and "Unknown 99" in played and "does not know" in played
    listed = json.loads(await run("matches", *me, "--mine", "--json"))
    assert (listed["preset"], listed["termination"]) == ("scopetta", "unknown_99")
    assert "the match" in await run("watch", listed["id"], "--pace", 0)
    assert await run("export", listed["id"]) == file.read_text()
    assert json.loads(file.read_text())["rules"]["preset"] == "scopetta"
    assert "scopetta" in await run("leaderboard", "--rules", "classic")


async def test_a_ladder_of_such_rules_keeps_its_unknown_category(address):
    async with connect(address) as client:
        await client.register(unique())
        ladder = await client.ladders.create("greedy", "random", pairs=1, rules=Rules.of("classic", target=5))
        async with asyncio.timeout(60):
            while (ladder := await client.ladders.get(ladder.id)).status != "finished":
                await asyncio.sleep(0.1)
    assert ladder.rules.partly_unknown and "unknown_99" in ladder.entrants[0].points

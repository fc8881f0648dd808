import pytest

from scopa.engine import PRESETS, Match, Move, Rules, Termination, parse_records
from scopa.engine.shuffle import hash_seed
from scopa.wire.events import decode_outcome
from scopa.wire.view import decode_view
from tests.server.calls import Table, refused, register


@pytest.mark.parametrize("preset", PRESETS)
def test_a_full_match_of_each_preset_is_the_engines(server, anyone, preset):
    rules = PRESETS[preset]
    table = Table(*(register(server) for _ in range(rules.seats)), rules=rules)
    with refused("RECORD_NOT_READY"):
        table.mover.ExportRecord(match_id=table.id)
    table.play()
    final = anyone.snapshot(table.id)
    assert decode_outcome(final.match.outcome) == table.game.outcome
    assert [tuple(deal.score.points) for deal in final.deals] == [
        deal.score().points for deal in table.game.deals
    ]
    assert hash_seed(bytes.fromhex(final.seed)) == final.match.seed_hash
    [record] = parse_records(anyone.ExportRecord(match_id=table.id).record)
    assert record.referee().deals == table.game.deals and record.seed == table.game.seed


def test_a_repeated_move_gets_its_first_answer_after_a_restart_and_after_the_end(start_server, database):
    server = start_server(database=database)
    table = Table(register(server), register(server), rules=Rules.of(target=1))
    sent = []
    while not table.game.outcome:
        sent.append((table.game.to_move, table.next_move(), table.play(1)))
        if len(sent) == 5:
            server.kill()
            server.start()
            table.players = [player.on(server) for player in table.players]
            assert table.players[sent[4][0]].MakeMove(**sent[4][1]).sequence == sent[4][2]
    for seat, move, sequence in sent:
        assert table.players[seat].MakeMove(**move).sequence == sequence
    played = [each.sequence for each in table.players[0].events(table.id) if each.HasField("move_played")]
    assert played == [sequence for *_, sequence in sent]


def test_a_move_must_come_from_its_seat_on_its_turn(table, carla, anyone):
    first, mover, other = table.next_move(), table.mover, table.game.legal_moves[1]
    with refused("NOT_YOUR_TURN", mover.name):
        table.waiter.MakeMove(**first)
    with refused("NOT_SEATED"):
        carla.MakeMove(**first)
    with refused("TOKEN_MISSING"):
        anyone.MakeMove(**first)
    with refused("TURN_NOT_REACHED"):
        mover.MakeMove(**first | {"turn": 3})
    with refused("INVALID_REQUEST", "turn is missing"):
        mover.MakeMove(**first | {"turn": 0})
    with refused("MATCH_NOT_FOUND"):
        mover.MakeMove(**first | {"match_id": "0" * 20})
    table.play(1)
    with refused("TURN_ALREADY_PLAYED"):
        mover.move(table.id, 1, other)
    with refused("TURN_ALREADY_PLAYED"):
        table.mover.MakeMove(**first)


def test_an_illegal_move_is_explained_and_counted(server, anna, bruno):
    def fits(view):
        values = [card.value for card in view.table]
        return values[0] + values[1] == values[2] and any(card.value == values[2] for card in view.hand)

    games = ((seed, Match.start(seed=seed)) for seed in range(10_000))
    seed, view = next(
        (seed, game.view(game.to_move)) for seed, game in games if fits(game.view(game.to_move))
    )
    table, (low, next_low, single, _) = Table(anna, bruno, seed=seed), view.table
    card = next(card for card in view.hand if card.value == single.value)
    for move, reason, saying in [
        (Move(card, [low, next_low]), "SINGLE_CARD_FIRST", "a single card comes before a sum"),
        (Move(card), "CAPTURE_REQUIRED", f"{card} must take {single}"),
        (Move(card, [low]), "INVALID_CAPTURE", f"{card} must take {single}"),
        (Move(card, view.unseen[:1]), "CARD_NOT_ON_TABLE", f"{view.unseen[0]} is not on the table"),
        (Move(view.unseen[0]), "CARD_NOT_IN_HAND", "not in your hand"),
    ]:
        metric = f'scopa_moves_refused_total{{reason="{reason}"}}'
        before = server.metrics().get(metric, 0)
        with refused(reason, saying):
            table.mover.move(table.id, 1, move)
        assert server.metrics()[metric] == before + 1
    assert table.mover.snapshot(table.id).view.turn == 1


def test_captures_may_come_in_any_order(table):
    while len(table.game.legal_moves[0].captures) < 2:
        table.play(1)
    move = table.game.legal_moves[0]
    backwards = table.next_move() | {"move": {"card": move.card, "captures": move.captures[::-1]}}
    assert table.mover.MakeMove(**backwards).sequence == table.mover.MakeMove(**table.next_move()).sequence


def test_resigning_is_safe_to_retry_and_keeps_its_words_as_text(table, anna, bruno):
    request = {"match_id": table.id, "detail": "gave\x1b[2J\nup\0" + "!" * 1000}
    assert anna.Resign(**request) == anna.Resign(**request)
    outcome = decode_outcome(bruno.snapshot(table.id).match.outcome)
    assert outcome[:3] == (Termination.RESIGNATION, 1, 0)
    assert outcome.detail.startswith("gave [2J up !") and len(outcome.detail) <= 500
    with refused("MATCH_OVER"):
        bruno.Resign(match_id=table.id)
    with refused("MATCH_OVER"):
        table.mover.MakeMove(**table.next_move())
    assert next(parse_records(anna.ExportRecord(match_id=table.id).record)).referee().outcome == outcome


def test_a_player_with_several_seats_sees_the_one_to_move(anna, bruno):
    table = Table(anna, bruno, bruno, bruno, rules=PRESETS["pairs"])
    for _ in range(4):
        seat = table.game.to_move or 1
        assert decode_view(bruno.snapshot(table.id).view, table.game.rules) == table.game.view(seat)
        table.play(1)
    with refused("NOT_SEATED"):
        bruno.Resign(match_id=table.id, seat=0)
    bruno.Resign(match_id=table.id, seat=2)
    assert anna.snapshot(table.id).match.outcome.winner == 1


def test_the_administrator_aborts_a_match(table, admin, anna):
    for _ in range(2):
        admin.AbortMatch(match_id=table.id, detail="maintenance")
    assert decode_outcome(anna.snapshot(table.id).match.outcome) == (
        Termination.ABORTED,
        None,
        None,
        "maintenance",
    )

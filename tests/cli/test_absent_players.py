"""What the screen shows of a player who goes away, and of turns that reach their limit."""

import pytest

from scopa.cli.commands.clock_flag import with_turn_limit
from scopa.cli.errors import CommandError
from scopa.client import TimeControl
from tests.harness import unique, wait_until
from tests.server.calls import PlayStream, register


def test_the_board_shows_who_is_away_and_which_moves_were_automatic(server, at_terminal):
    rival = register(server)
    flags = "--name", unique("ada"), "--vs", rival.name, "--turn-limit", "2s"
    person = at_terminal("play", "--server", server.address, *flags)
    with PlayStream(rival):
        [match] = wait_until(lambda: rival.ListMatches(mine=True).matches)
        assert (match.time_control.reserve_ms, match.time_control.turn_limit_ms) == (0, 2000)
        rival.JoinMatch(match_id=match.id)
    person.sees(r"\d s to move")
    person.sees(rf"{rival.name} .* away")
    person.sees(r"(?s)You .*\(automatic\).*a move was made for you")
    rival.GetCaller()
    person.sees(r"(?s)\A(?!.* away).*to move")
    assert person.types("\x04").ends() == 0 and "after 2 seconds" in person.text


def test_a_turn_limit_goes_beside_a_clock_or_alone():
    assert with_turn_limit(TimeControl(300, 3), " 2M ") == TimeControl(300, 3, 120)
    assert with_turn_limit(None, "30") == TimeControl(turn_limit=30)
    assert with_turn_limit(None, "none") is None
    for text in ("", "0", "nan", "soon", "2h"):
        with pytest.raises(CommandError, match="--turn-limit takes"):
            with_turn_limit(None, text)

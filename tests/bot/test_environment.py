import copy
import subprocess
import sys
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from scopa.bot.environment import ScopaEnv, env
from scopa.engine import DECK, PRESETS, Rules, sample_match
from tests.engine.tables import most_crowded_quindici, position, stacked


def at(match):
    game = ScopaEnv(match.rules)
    game.reset(seed=0)
    game._match, game.agent_selection = match, f"player_{match.to_move}"
    return game


def allowed(game):
    return np.flatnonzero(game.observe(game.agent_selection)["action_mask"])


# PettingZoo warns of any dictionary observation outside a list of its own games.
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy array|space for each agent probably)")
@pytest.mark.parametrize("preset", PRESETS)
def test_pettingzoo_accepts_it(preset):
    rules = Rules.of(preset, target=2)
    api_test(env(rules), num_cycles=60)
    seed_test(lambda: env(rules), num_cycles=60)


@pytest.mark.parametrize("preset", ["family", "trio", "pairs"])
def test_the_winning_side_is_rewarded_at_the_end_and_rewards_sum_to_nothing(preset):
    game, rng, rewards = env(Rules.of(preset, target=3)), Random(0), {}
    game.reset(seed=1)
    for agent in game.agent_iter():
        _, rewards[agent], over, _, _ = game.last()
        assert over or rewards[agent] == 0
        assert not over or not allowed(game).size
        game.step(None if over else rng.choice(allowed(game)))
    totals = game.view("player_0").totals
    winners = {agent for agent in rewards if totals[game.view(agent).side] == max(totals)}
    assert {agent for agent, reward in rewards.items() if reward == 1} == winners
    assert sum(rewards.values()) == 0


def test_the_masks_lead_to_every_legal_move_and_no_other():
    def reachable(game):
        if game.view("player_0").plays:
            yield game.view("player_0").plays[0]
            return
        for action in allowed(game):
            branch = copy.deepcopy(game)
            branch.step(action)
            yield from reachable(branch)

    match = position("JD 5S 2C", "AH 3H 4H 5H 7H 5C")
    assert set(reachable(at(match))) == set(match.legal_moves)


def test_any_of_hundreds_of_captures_takes_a_few_actions():
    match = most_crowded_quindici()
    for move in match.legal_moves[::97]:
        game = at(match)
        for action in game.actions_of(move):
            assert game.agent_selection == "player_1"
            game.step(action)
        assert game.view("player_0").plays[-1] == move


def test_an_observation_holds_no_hidden_card():
    game = ScopaEnv(Rules.of("pairs"))
    game.reset(seed=3)
    for _ in range(20):
        for action in game.actions_of(game.view(game.agent_selection).legal_moves[0]):
            game.step(action)
        for agent in game.agents:
            other = at(sample_match(game.view(agent), Random(0)))
            np.testing.assert_equal(other.observe(agent), game.observe(agent))


def test_a_bad_action_is_refused_with_the_choices_and_changes_nothing():
    game = at(position("AD 2D", "KH"))
    for action in 7, -1, 40, None:
        with pytest.raises(ValueError, match=r"choose from 0 \(AD\), 4 \(2D\)"):
            game.step(action)
    assert list(allowed(game)) == [0, 4]


def test_a_seed_settles_later_matches_too_and_they_differ():
    def tables():
        game = env(render_mode="ansi")
        return [game.reset(seed) or game.render() for seed in (np.int64(7), None, None)]

    assert tables() == tables()
    assert len(set(tables())) == 3


def test_without_pettingzoo_the_error_says_what_to_install():
    code = "import sys; sys.modules['pettingzoo'] = None; import scopa.bot.environment"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert "pip install -e '.[pettingzoo]'" in result.stderr.splitlines()[-1]


def test_the_first_presets_keep_their_shapes_and_cirulla_adds_shown_hands_points_and_the_wild_card():
    sizes = {
        name: env(rules).observation_space("player_0")["observation"].shape[0]
        for name, rules in PRESETS.items()
    }
    assert [sizes[name] for name in ("family", "escoba", "trio", "pairs", "six")] == [329, 329, 413, 411, 493]
    game = env(Rules.of("cirulla")).unwrapped
    game._match = stacked(game.rules, "QD QH QS JD", "7H KD 2S KH 2C JS")
    own, other, points, wild = np.split(game.observe("player_1")["observation"][329:], [40, 80, 82])
    assert not own.any() and [str(DECK[each]) for each in np.flatnonzero(other)] == ["2S", "2C", "7H"]
    assert (list(points * 60), list(np.flatnonzero(wild) + 1)) == (pytest.approx([0, 10]), [2])

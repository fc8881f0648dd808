"""Scopa as a PettingZoo AEC environment. It needs the `pettingzoo` extra; docs/bot-kit.md is its manual."""

from collections.abc import Iterable
from operator import index
from random import Random
from typing import Any

try:
    import numpy as np
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ImportError as error:
    raise ImportError(
        "the environment needs PettingZoo: in the Scopa checkout, run pip install -e '.[pettingzoo]'",
        name=error.name,
    ) from error

from scopa.engine import DECK, PRESETS, WILD_CARD, Card, Match, Move, Rules, View, format_cards
from scopa.engine.announcements import declared_points

__all__ = ["ScopaEnv", "env"]

_MOST_DECLARED = 60  # points of a side in a deal: six hands of three of a kind


def env(rules: Rules = PRESETS["family"], render_mode: str | None = None) -> Any:
    """A ScopaEnv in PettingZoo's usual wrapper, which refuses calls made before `reset`."""
    return OrderEnforcingWrapper(ScopaEnv(rules, render_mode))


class ScopaEnv(AECEnv):  # type: ignore[misc]
    """An episode is a match, an agent is a seat, and an action is a card: `DECK[action]`.

    The first action of a turn is the card to play. If it has several captures, the agent then names table
    cards until one capture is left. So forty actions are enough for every preset, however crowded the table.
    """

    metadata = {"name": "scopa_v1", "render_modes": ["ansi", "human"], "is_parallelizable": False}  # noqa: RUF012

    def __init__(self, rules: Rules = PRESETS["family"], render_mode: str | None = None) -> None:
        super().__init__()
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f"unknown render_mode {render_mode!r}: choose from ansi, human")
        self.rules, self.render_mode = rules, render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(rules.seats)]
        self._seeds = Random()
        self._match = Match.start(rules, 0)
        self._named: list[Card] = []  # so far in this turn
        size = len(self.observe("player_0")["observation"])
        self.action_spaces = {agent: spaces.Discrete(len(DECK)) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (size,), np.float32),
                action_mask=spaces.Box(0, 1, (len(DECK),), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a match. A seed also fixes the matches of later resets that give none."""
        if seed is not None:
            self._seeds.seed(index(seed))
        self._match, self._named = Match.start(self.rules, self._seeds.getrandbits(256)), []
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self._match.deal.to_move]

    def step(self, action: int | None) -> None:
        if self._match.outcome:
            self._was_dead_step(action)
            return
        allowed = [card - 1 for card in self._allowed(self._named)]
        if action not in allowed:
            choices = ", ".join(f"{each} ({DECK[each]})" for each in allowed)
            raise ValueError(f"action {action} is not legal now: choose from {choices}")
        self._named.append(DECK[int(action)])
        if len(moves := self._candidates(self._named)) == 1:
            self._play(moves[0])

    def actions_of(self, move: Move) -> list[int]:
        """The actions of a whole turn, so that a Strategy can take a seat. Raises IllegalMoveError."""
        named = [self.view(self.agent_selection).check(move).card]
        while len(self._candidates(named)) > 1:
            named.append(next(card for card in self._allowed(named) if card in move.captures))
        return [card - 1 for card in named]

    def _play(self, move: Move) -> None:
        self._match, self._named = self._match.play(move), []
        self.agent_selection = self.possible_agents[self._match.deal.to_move]
        if outcome := self._match.outcome:
            for seat, agent in enumerate(self.agents):
                won = self.rules.side_of(seat) == outcome.winner
                self.rewards[agent] = 1.0 if won else -1 / (self.rules.sides - 1)
                self.terminations[agent] = True
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def view(self, agent: str) -> View:
        """What the agent may see, as a Strategy takes it."""
        return self._match.view(self.possible_agents.index(agent))

    def observe(self, agent: str) -> dict[str, Any]:
        rules, seat, view = self.rules, self.possible_agents.index(agent), self.view(agent)
        seats = [(seat + step) % rules.seats for step in range(rules.seats)]
        sides = [rules.side_of(each) for each in seats[: rules.sides]]
        named = self._named if seat == view.to_move else []
        played = np.zeros((rules.seats, len(DECK)))
        taker = None
        for turn, move in enumerate(view.plays):
            played[view.seat_of_play(turn), move.card - 1] = (turn + 1) / rules.turns
            taker = rules.side_of(view.seat_of_play(turn)) if move.captures else taker
        parts: list[Any] = [
            *map(_plane, (view.hand, view.table, named[:1], named[1:])),
            *(_plane(view.piles[side]) for side in sides),
            *played[seats],
            [view.sweeps[side] / 20 for side in sides],
            [view.totals[side] / (view.totals[side] + rules.target) for side in sides],
            [side == taker for side in sides],
            [each == view.dealer for each in seats],
            [len(view.plays) / rules.turns],
        ]
        if rules.declarations:
            shown, declared = (
                view.shown_hands or [()] * rules.seats,
                declared_points(rules, view.declarations),
            )
            parts += [_plane(shown[each]) for each in seats]
            parts.append([declared[side] / _MOST_DECLARED for side in sides])
        if rules.wild_card:
            parts.append([value == view.value_of(WILD_CARD) for value in range(1, 11)])
        return {
            "observation": np.concatenate(parts, dtype=np.float32),
            "action_mask": _plane(self._allowed(named) if seat == view.to_move else ()),
        }

    def render(self) -> str | None:
        view = self._match.view()
        last = f", last {view.plays[-1]}" if view.plays else ""
        score = "-".join(map(str, view.totals))
        text = f"deal {view.deal_number}, score {score}{last}, table {format_cards(view.table) or '-'}"
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    def _candidates(self, named: list[Card]) -> list[Move]:
        card, *taken = named
        return [
            move for move in self._match.legal_moves if move.card == card and set(taken) <= set(move.captures)
        ]

    def _allowed(self, named: list[Card]) -> list[Card]:
        """The cards in hand, or the table cards that are in some of the captures left but not in all."""
        if not named:
            return list(self._match.deal.hands[self._match.deal.to_move])
        captures = [set(move.captures) for move in self._candidates(named)]
        return sorted(set.union(*captures) - set.intersection(*captures))


def _plane(cards: Iterable[Card]) -> Any:
    plane = np.zeros(len(DECK), np.int8)
    plane[[card - 1 for card in cards]] = 1
    return plane

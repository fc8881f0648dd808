"""`scopa rules`."""

from scopa.cli.commands.rule_flags import RuleFlagsAfterPreset
from scopa.cli.commands.screen_flags import DeckName


def rules(*, choice: RuleFlagsAfterPreset, deck: DeckName = "french") -> None:
    """Explain the rules of a preset, with any of them changed."""
    from scopa.cli.game.deck import DECKS
    from scopa.cli.game.pages import rules_page
    from scopa.cli.game.rulebook import preset_list
    from scopa.cli.game.terminal import Terminal

    lines = rules_page(choice.rules, DECKS[deck])
    Terminal(DECKS[deck]).print(lines + ([] if choice.preset else preset_list()))

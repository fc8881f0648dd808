"""`scopa rules`."""

from scopa.cli.commands.rule_flags import RuleFlagsAfterPreset


def rules(*, choice: RuleFlagsAfterPreset) -> None:
    """Explain the rules of a preset, with any of them changed."""
    from scopa.cli.game.rulebook import preset_list, rulebook
    from scopa.cli.game.terminal import Terminal

    Terminal().print(rulebook(choice.rules) + ([] if choice.preset else preset_list()))

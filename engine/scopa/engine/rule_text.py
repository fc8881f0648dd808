"""The rules in words, put together from the tables of rules and of scoring categories."""

from scopa.engine.rules import RULES, Rules, Topic
from scopa.engine.scoring import categories_of


def rule_text(rules: Rules) -> dict[Topic, str]:
    """A paragraph for each topic that applies under `rules`."""
    sentences: dict[Topic, list[str]] = {topic: [] for topic in Topic}
    sentences[Topic.CARDS].append("Forty: A counts 1, then 2 to 7, J 8, Q 9 and K 10.")
    sentences[Topic.DEAL] += _dealing(rules)
    sentences[Topic.TURN].append("Play one card.")
    sentences[Topic.SWEEP].append("Clearing the table is a sweep (scopa).")
    sentences[Topic.MATCH].append(
        f"After a deal, the side with {rules.target} or more that is ahead of every other wins."
    )

    for name, rule in RULES.items():
        if rule.matters(rules) and (text := rule.text.get(getattr(rules, name))):
            sentences[rule.topic].append(text)
    for scoring in categories_of(rules).values():
        sentences[scoring.topic].append(scoring.text)

    sentences[Topic.TURN].append("A card that can capture must; any other stays.")
    sentences[Topic.POINTS].append("A tie scores for nobody.")
    winner = "the other side wins" if rules.sides == 2 else "the leader of the others wins, if there is one"
    sentences[Topic.MATCH].append(f"If a player resigns, {winner}.")
    return {topic: " ".join(each) for topic, each in sentences.items() if each}


def players_text(rules: Rules) -> str:
    return f"{rules.seats} players" + (f" in {rules.sides} teams" if rules.seats > rules.sides else "")


def _dealing(rules: Rules) -> list[str]:
    sentences = [f"{players_text(rules)}."]
    if rules.seats > rules.sides:
        sentences.append("Partners share a pile, but never see each other's hands.")
    sentences.append(
        f"Each gets {rules.hand_size} cards, and {rules.table_size or 'none'} go face up on the table."
    )
    if rules.seats * rules.hand_size < rules.turns:
        sentences.append(f"When all hands are empty, each gets {rules.hand_size} more.")
    return sentences

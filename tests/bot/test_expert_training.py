from scopa.bot.arena import compare
from scopa.bot.baseline import Random
from scopa.bot.expert import Hard, move_search, training, weights


def test_training_is_repeatable():
    one, other = (training.train("variants", 128) for _ in range(2))
    assert one.tobytes() == other.tobytes()


def test_a_little_training_from_nothing_learns_to_beat_random_play(tmp_path, monkeypatch):
    weights.save(tmp_path / "new.npz", training.train("duel", 8_000), {})
    with monkeypatch.context() as patch:
        patch.setattr(weights, "DIRECTORY", tmp_path)
        learnt = weights.load.__wrapped__("new")
    monkeypatch.setattr(move_search, "weights_for", lambda rules: learnt)
    assert compare(Hard(0), Random(0), pairs=5).lead > 1

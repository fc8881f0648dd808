import re

import pytest

from scopa.bot.arena import compare
from scopa.bot.baseline import Random
from scopa.bot.expert import Hard, move_search, training, weights
from scopa.bot.expert.network import zeroed
from scopa.bot.expert.train_moves import train_moves


def test_training_is_repeatable():
    one, other = (training.train("variants", 128) for _ in range(2))
    assert one.tobytes() == other.tobytes()


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("--deals=0", "--deals must be at least 32"),
        ("--deals=-5", "--deals must be at least 32"),
        ("--seed=-1", "--seed must be 0 or more"),
        (f"--directory={__file__}/weights", "Not a directory"),
    ],
    ids=["no deals", "negative deals", "negative seed", "a file as the directory"],
)
def test_bad_flags_are_refused_before_any_training(flag, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["training", "moves", f"--directory={tmp_path}", flag])
    with pytest.raises(SystemExit, match="2"):
        training.main()
    assert cause in capsys.readouterr().err


def test_the_command_makes_its_directory(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "sys.argv", ["training", "moves", "--deals=32", f"--directory={tmp_path}/new/weights"]
    )
    training.main()
    assert (tmp_path / "new/weights/moves.npz").stat().st_size > 100_000


def test_a_little_training_from_nothing_learns_to_beat_random_play(tmp_path, monkeypatch):
    weights.save(tmp_path / "new.npz", training.train("duel", 8_000), {})
    with monkeypatch.context() as patch:
        patch.setattr(weights, "DIRECTORY", tmp_path)
        learnt = weights.load.__wrapped__("new")
    monkeypatch.setattr(move_search, "weights_for", lambda rules: learnt)
    assert compare(Hard(0), Random(0), pairs=5).lead > 1


def test_the_move_network_learns_to_predict_the_search_and_its_training_is_repeatable(capsys):
    network = train_moves(32)
    losses = [float(each) for each in re.findall(r"log loss (\S+)", capsys.readouterr().err)]
    assert losses[-1] < 0.9 * losses[0]
    assert network.tobytes() == train_moves(32).tobytes()


def test_the_search_that_the_move_network_learns_from_does_not_use_it(monkeypatch):
    expected = train_moves(4).tobytes()
    blank = weights.Weights(zeroed(weights.load("moves").network.dtype), {})
    monkeypatch.setattr(move_search, "load", lambda name: blank)
    assert train_moves(4).tobytes() == expected

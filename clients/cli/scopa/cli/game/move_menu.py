"""The numbered list of legal moves, and which of them a typed line means."""

from collections import Counter
from collections.abc import Sequence

from rich.text import Text

from scopa.cli.game.card_names import read_move, read_rank, says_lay
from scopa.cli.game.cards import move_text
from scopa.cli.game.deck import Deck
from scopa.cli.game.terminal import WIDTH, cell
from scopa.engine import AmbiguousMoveError, Move, NotationError, View

_GAP = 3


class MoveMenu:
    """All the legal moves of `view`, or only `choices` while the player is asked to pick one of those.

    For a pipe the moves are numbered 1, 2, 3. A person would mistake those numbers for cards, so with
    `by_value` a move's number is its card's value. Moves that share a value add a count to it: 71, 72.
    """

    def __init__(self, view: View, by_value: bool, choices: Sequence[Move] = ()) -> None:
        self.view, self._by_value, self.narrowed = view, by_value, bool(choices)
        moves = choices or view.legal_moves
        numbers = _numbers_by_value(view) if by_value else {m: n for n, m in enumerate(moves, 1)}
        self.numbers = {move: numbers[move] for move in moves}
        self._first = self._shown = 0  # which moves are on the screen

    def label(self, move: Move, digits: int = 1) -> Text:
        return Text.assemble((f"{self.numbers[move]:>{digits}}) ", "bold cyan"), move_text(move))

    def choose(self, line: str, deck: Deck) -> Move:
        """The legal move that `line` means. Raises AmbiguousMoveError or another ValueError."""
        if (digits := line.rstrip(".)")).isdecimal():
            return self._numbered(int(digits))
        if self._by_value and (value := read_rank(line, deck)):
            raise self._which_of_value(value)
        try:
            move = read_move(line, deck)
        except NotationError:
            if not line or line.isalpha():
                raise ValueError("type a move's number, a card's name, or help") from None
            raise
        if self.narrowed:
            named = {move.card, *move.captures}  # perhaps only the cards to take
            if len(fitting := [each for each in self.numbers if set(each.captures) == named]) == 1:
                return fitting[0]
        return self.view.check(move) if says_lay(line) else self.view.parse_move(str(move))

    def _numbered(self, number: int) -> Move:
        for move, each in self.numbers.items():
            if each == number:
                return move
        missing = f"there is no move {str(number)[:9]}"
        if not self._by_value:
            raise ValueError(f"{missing}: choose from 1 to {len(self.numbers)}")
        if self.narrowed:
            raise ValueError(f"{missing} in this list: type one of its numbers, or Enter to see all moves")
        if 1 <= number <= 10:
            raise self._which_of_value(number)
        raise ValueError(f"{missing}: type a number from the list")

    def _which_of_value(self, value: int) -> ValueError:
        if moves := tuple(move for move in self.view.legal_moves if value in _values(self.view, move)):
            return AmbiguousMoveError(moves)
        return ValueError(f"you hold no card worth {value}: type a number from the list")

    def next_page(self) -> None:
        self._first = (self._first + self._shown) % len(self.numbers)

    def lines(self, height: int) -> list[Text]:
        """The current page in at most `height` lines, with a heading if there is room for one."""
        count = len(self.numbers)
        lines = self._columns(height - 1)
        if height > 1 and self._shown == count:
            return [Text("Your turn", "bold green"), *lines]
        lines = self._columns(height)
        if self._shown < count:
            lines = self._columns(height - 1)
            place = f"{self._first + 1}-{self._first + self._shown} of {count}"
            lines.append(Text(f"{place}: `more` shows the next; or name a card and what it takes", "dim"))
        return lines

    def _columns(self, height: int) -> list[Text]:
        """As many moves as fit, from the first of this page. Sets `_shown` to their number."""
        moves = list(self.numbers)[self._first :]
        lines = [Text() for _ in range(min(max(1, height), len(moves)))]
        self._shown = used = 0
        while column := moves[self._shown : self._shown + len(lines)]:
            digits = len(str(max(self.numbers[move] for move in column)))
            items = [self.label(move, digits) for move in column]
            width = max(item.cell_len for item in items)
            if used and used + width > WIDTH:
                break
            for line, item in zip(lines, items, strict=False):
                line.append(cell(item, width + _GAP))
            self._shown, used = self._shown + len(column), used + width + _GAP
        for line in lines:
            line.rstrip()
        return lines


def _values(view: View, move: Move) -> set[int]:
    """The numbers that a person might call the move's card by. A wild card has two."""
    return {move.card.value, view.value_of(move.card)}


def _numbers_by_value(view: View) -> dict[Move, int]:
    sharing = Counter(value for move in view.legal_moves for value in _values(view, move))
    counted, numbers = Counter[int](), {}
    for move in view.legal_moves:
        value = view.value_of(move.card)
        counted[value] += 1
        numbers[move] = value if sharing[value] == 1 else int(f"{value}{counted[value]}")
    return numbers

// The game that both peers run: forty cards, hands of three, and a card takes one of its own value.
// Five deals of 36 moves make a match about as long as one of Scopa.
const DEALS = 5;

function deal(game) {
  const deck = Array.from({ length: 40 }, (_, card) => card);
  for (let i = 39; i > 0; i--) {
    const j = Math.floor(Math.random() * (i + 1));
    [deck[i], deck[j]] = [deck[j], deck[i]];
  }
  game.table = deck.splice(0, 4);
  game.hands = [deck.splice(0, 3), deck.splice(0, 3)];
  game.piles = [[], []];
  game.deck = deck;
  game.deals += 1;
  return game;
}

exports.setup = () => deal({ deals: 0, moves: 0, over: false });

exports.play = (game, seat, card) => {
  const place = game.hands[seat].indexOf(card);
  if (game.over || seat !== game.moves % 2 || place < 0) return false;
  game.hands[seat].splice(place, 1);
  const taken = game.table.findIndex((each) => each % 10 === card % 10);
  if (taken < 0) game.table.push(card);
  else game.piles[seat].push(card, ...game.table.splice(taken, 1));
  game.moves += 1;
  if (game.hands[1].length) return true;
  if (game.deck.length) game.hands = [game.deck.splice(0, 3), game.deck.splice(0, 3)];
  else if (game.deals < DEALS) deal(game);
  else game.over = true;
  return true;
};

exports.view = ({ hands, table, piles, moves, over }, seat) => ({ hand: hands[seat], table, piles, moves, over });

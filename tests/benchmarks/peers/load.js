// Keeps 200 matches going on a peer. Each line of input is a count of moves: once it is reached, the count is printed as JSON.
// `playMatch(onView)` connects two players, and gives each view with a function that plays a card.
const readline = require("node:readline");

module.exports = (playMatch) => {
  let moves = 0;
  const next = () => {
    const seen = [0, 0];
    let finished = 0;
    playMatch((seat, view, play, leave) => {
      const toldBoth = Math.min(...seen);
      seen[seat] = view.moves;
      moves += Math.min(...seen) - toldBoth;
      if (view.over) {
        leave();
        if (++finished === 2) next();
      } else if (view.moves % 2 === seat) {
        play(view.hand[Math.floor(Math.random() * view.hand.length)]);
      }
    });
  };
  for (let i = 0; i < 200; i++) next();
  const report = (wanted) => (moves < wanted ? setTimeout(report, 10, wanted) : console.log(JSON.stringify({ moves })));
  readline.createInterface({ input: process.stdin }).on("line", (line) => report(+line)).on("close", process.exit);
};

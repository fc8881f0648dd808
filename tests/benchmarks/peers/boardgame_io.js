// node boardgame_io.js serve|load PORT
const game = require("./game");
const [role, port] = process.argv.slice(2);

if (role === "serve") {
  const { Server, Origins } = require("boardgame.io/server");
  const { INVALID_MOVE } = require("boardgame.io/core");
  const cards = {
    name: "cards",
    setup: game.setup,
    disableUndo: true,
    turn: { minMoves: 1, maxMoves: 1 },
    moves: { play: ({ G, playerID }, card) => (game.play(G, +playerID, card) ? undefined : INVALID_MOVE) },
    playerView: ({ G, playerID }) => game.view(G, +playerID),
  };
  const { app } = Server({ games: [cards], origins: [Origins.LOCALHOST] });
  app.server.listen(+port, "127.0.0.1", () => console.log("listening"));
} else {
  // Its own client runs the game's reducer too. Speaking the protocol keeps the load from being the limit.
  const { io } = require("socket.io-client");
  let matches = 0;
  require("./load")((onView) => {
    const id = `match-${matches++}`;
    const join = (seat) => {
      const socket = io(`http://127.0.0.1:${port}/cards`, { transports: ["websocket"], forceNew: true });
      const playerID = String(seat);
      const show = (state) => {
        const action = (card) => ({ type: "MAKE_MOVE", payload: { type: "play", args: [card], playerID } });
        const play = (card) => socket.emit("update", action(card), state._stateID, id, playerID);
        onView(seat, state.G, play, () => socket.close());
      };
      socket.emit("sync", id, playerID, undefined, 2);
      socket.on("update", (_, state) => show(state));
      socket.once("sync", (_, { state }) => {
        if (seat === 1) join(0);
        show(state);
      });
    };
    join(1);
  });
}

// node colyseus.js serve|load PORT
// Views go as plain messages, at once. State patches would wait for the next 50 ms tick.
const game = require("./game");
const [role, port] = process.argv.slice(2);

if (role === "serve") {
  const { Room, Server } = require("@colyseus/core");
  const { WebSocketTransport } = require("@colyseus/ws-transport");

  class Cards extends Room {
    onCreate() {
      this.maxClients = 2;
      this.patchRate = null;
      this.game = game.setup();
      this.onMessage("play", (client, card) => game.play(this.game, client.userData, card) && this.show());
    }

    onJoin(client, { seat }) {
      client.userData = seat;
      if (this.clients.length === 2) this.show();
    }

    show() {
      for (const client of this.clients) client.send("view", game.view(this.game, client.userData));
    }
  }

  const server = new Server({ transport: new WebSocketTransport(), greet: false });
  server.define("cards", Cards);
  server.listen(+port, "127.0.0.1").then(() => console.log("listening"));
} else {
  const { Client } = require("@colyseus/sdk");
  const client = new Client(`ws://127.0.0.1:${port}`);
  require("./load")(async (onView) => {
    const sit = (room, seat) =>
      room.onMessage("view", (view) => onView(seat, view, (card) => room.send("play", card), () => room.leave()));
    const first = await client.create("cards", { seat: 0 });
    sit(first, 0);
    sit(await client.joinById(first.roomId, { seat: 1 }), 1);
  });
}

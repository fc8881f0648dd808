// Mounts the table's components without the rest of the client, so that tests can give them any position.

import "../../clients/web/src/style/base.css";
import { fromJson, toJson } from "@bufbuild/protobuf";
import { h, render } from "preact";
import { MoveSchema } from "../../clients/web/src/gen/scopa/v1/cards_pb";
import { EventSchema, SnapshotSchema } from "../../clients/web/src/gen/scopa/v1/events_pb";
import { ReplaySchema } from "../../clients/web/src/gen/scopa/v1/replay_pb";
import { RulesSchema } from "../../clients/web/src/gen/scopa/v1/rules_pb";
import { language } from "../../clients/web/src/language/language";
import { Replay, RulesGuide, Table } from "../../clients/web/src/table";

const main = document.querySelector("main div");
main.style.height = "calc(100dvh - 48px)"; // what the client leaves below its bar
let props;

function draw(component, changes) {
  props = { ...props, ...changes };
  render(h(component, props), main);
}

addEventListener("error", ({ message }) => table.faults.push(message));
addEventListener("unhandledrejection", ({ reason }) => table.faults.push(String(reason)));
addEventListener("securitypolicyviolation", ({ violatedDirective }) => table.faults.push(violatedDirective));

window.table = {
  faults: [],

  reset(deck, code) {
    render(null, main);
    props = { deck };
    language.value = code;
    Object.assign(this, { played: [], finished: 0, refuse: false });
  },

  show(snapshot, events, offline) {
    draw(Table, {
      state: {
        ...fromJson(SnapshotSchema, snapshot),
        events: events.map((event) => fromJson(EventSchema, event)),
        turnStartedAt: Date.now(),
      },
      offline,
      onPlay: async (move) => {
        this.played.push(toJson(MoveSchema, move));
        if (this.refuse) throw new Error("refused");
      },
      onFinished: () => this.finished++,
    });
  },

  replay(replay, position) {
    const onPosition = (position) => draw(Replay, { position });
    draw(Replay, { replay: fromJson(ReplaySchema, replay), position, onPosition });
  },

  rules(rules) {
    render(h("div", { class: "paper" }, h(RulesGuide, { ...props, rules: fromJson(RulesSchema, rules) })), main);
  },
};

// The kind of match that the player chose last. The form shows it, and "Play now" repeats it.

import { create } from "@bufbuild/protobuf";
import { computed } from "@preact/signals";
import { oneOf, stored } from "../browser/stored";
import { type Rules, RulesSchema, type TimeControl, TimeControlSchema } from "../gen/scopa/v1/rules_pb";
import { botsFor, server } from "./server";

export const CLOCKS = {
  none: undefined,
  turn: create(TimeControlSchema, { turnLimitMs: 30_000 }),
  fast: create(TimeControlSchema, { reserveMs: 180_000, incrementMs: 3000 }),
  slow: create(TimeControlSchema, { reserveMs: 600_000, incrementMs: 5000 }),
};
export const CLOCK_NAMES = Object.keys(CLOCKS) as (keyof typeof CLOCKS)[];

/** It is a fair first opponent, and unlike the stronger bots it is ready as soon as the server is. */
const DEFAULT_BOT = "greedy";

export const chosen = {
  preset: stored("preset"),
  target: stored("target"),
  napola: stored("napola"),
  reBello: stored("re-bello"),
  clock: stored("clock"),
  bot: stored("bot"),
};

export interface GameChoices {
  rules: Rules;
  clock: keyof typeof CLOCKS;
  timeControl: TimeControl | undefined;
  /** Unset if no house bot can play these rules. */
  bot: string | undefined;
}

/** What was chosen, with a default for whatever was not, or is not on this server. */
export const gameChoices = computed<GameChoices>(() => {
  const { presets } = server.value;
  const preset = presets.find((rules) => rules.preset === chosen.preset.value) ?? presets[0] ?? create(RulesSchema);
  const clock = oneOf(CLOCK_NAMES, chosen.clock.value) ?? "none";
  const bots = botsFor(preset.preset);
  return {
    rules: {
      ...preset,
      target: Number(chosen.target.value) || preset.target,
      napola: preset.napola || chosen.napola.value !== undefined,
      reBello: preset.reBello || chosen.reBello.value !== undefined,
    },
    clock,
    timeControl: CLOCKS[clock],
    bot: oneOf(bots, chosen.bot.value) ?? oneOf(bots, DEFAULT_BOT) ?? bots[0],
  };
});

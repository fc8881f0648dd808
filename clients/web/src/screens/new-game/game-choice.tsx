import type { Stored } from "../../browser/stored";
import { Choice } from "../../parts/choice";
import { chosen, gameChoices } from "../../state/game-choices";
import { server } from "../../state/server";
import { gameName, gameSummary, lineUp } from "../../words/games";
import { t } from "./texts";

const HIGHEST_TARGET = 121;

export function GameChoice() {
  const presets = new Map(server.value.presets.map((rules) => [rules.preset, lineUp(rules)]));
  const { preset } = gameChoices.value.rules;

  function choose(next: string) {
    chosen.preset.set(next);
    chosen.target.set(undefined); // each game has a usual target of its own
  }

  return (
    <Choice
      class="games"
      legend={t().game}
      options={[...presets.keys()]}
      value={preset}
      label={(option) => (
        <>
          {gameName(option)} <small>{presets.get(option)}</small>
        </>
      )}
      hint={gameSummary(preset)}
      onChange={choose}
    />
  );
}

/** The target, and the optional ways to score. */
export function HouseRules() {
  const { preset, target } = gameChoices.value.rules;
  return (
    <div class="house-rules">
      <label class="field">
        <span class="caption">{t().target}</span>
        <input
          key={preset}
          type="number"
          inputMode="numeric"
          required
          min={1}
          max={HIGHEST_TARGET}
          defaultValue={target}
          onInput={({ currentTarget }) => currentTarget.validity.valid && chosen.target.set(currentTarget.value)}
        />
      </label>
      <div>
        <Extra name="Napola" detail={t().napola} choice={chosen.napola} />
        <Extra name="Re bello" detail={t().reBello} choice={chosen.reBello} />
      </div>
    </div>
  );
}

function Extra({ name, detail, choice }: { name: string; detail: string; choice: Stored }) {
  return (
    <label class="extra">
      <input
        type="checkbox"
        checked={choice.value !== undefined}
        onChange={({ currentTarget }) => choice.set(currentTarget.checked ? "on" : undefined)}
      />
      <span>
        <b>{name}</b> <span class="hint">{detail}</span>
      </span>
    </label>
  );
}

import { useState } from "preact/hooks";
import { Page } from "../frame/page";
import { translated } from "../language/language";
import { gameChoices } from "../state/game-choices";
import { server } from "../state/server";
import { deck } from "../state/settings";
import { RulesGuide } from "../table";
import { gameName, gameSummary } from "../words/games";

export function RulesScreen() {
  const [preset, setPreset] = useState(gameChoices.value.rules.preset);
  const { presets } = server.value;
  const rules = presets.find((each) => each.preset === preset);
  return (
    <Page title={t().title}>
      <section class="paper panel stack">
        <label class="field">
          <span class="caption">{t().game}</span>
          <select value={preset} onChange={({ currentTarget }) => setPreset(currentTarget.value)}>
            {presets.map((each) => (
              <option key={each.preset} value={each.preset}>
                {gameName(each.preset)}
              </option>
            ))}
          </select>
        </label>
        <h2 class="visually-hidden">{gameName(preset)}</h2>
        <p class="hint">{gameSummary(preset)}</p>
        {rules && <RulesGuide rules={rules} deck={deck.value} />}
      </section>
    </Page>
  );
}

const t = translated({
  en: { title: "How to play", game: "Game" },
  it: { title: "Come si gioca", game: "Gioco" },
  hu: { title: "Játékszabályok", game: "Játék" },
});

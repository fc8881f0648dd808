import { useState } from "preact/hooks";
import { Card } from "../gen/scopa/v1/cards_pb";
import { useAction } from "../hooks/use-action";
import { LANGUAGES, language, translated } from "../language/language";
import { ActionButton } from "../parts/action-button";
import { CardFan } from "../parts/card-fan";
import { Choice } from "../parts/choice";
import { Dialog } from "../parts/dialog";
import { IconButton } from "../parts/icon";
import { NameField } from "../parts/name-field";
import { Problem } from "../parts/problem";
import { ensurePlayer, player, typedName } from "../state/player";
import { chosen, DECKS, deck, LANGUAGE_CODES, THEMES, theme } from "../state/settings";

const SAMPLE_CARDS = [Card.CARD_3S, Card.CARD_KH, Card.CARD_7D];

export function SettingsButton() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <IconButton icon="sliders" label={t().settings} onClick={() => setOpen(true)} />
      {open && <Settings onClose={() => setOpen(false)} />}
    </>
  );
}

function Settings({ onClose }: { onClose: () => void }) {
  const saving = useAction();

  async function saveName(signal: AbortSignal) {
    if (typedName.value !== undefined) await ensurePlayer(signal);
    onClose();
  }

  return (
    <Dialog class="settings" title={t().settings} onClose={onClose}>
      <Choice
        legend={t().deck}
        options={DECKS}
        value={deck.value}
        label={(option) => (
          <>
            <CardFan cards={SAMPLE_CARDS} deck={option} />
            {t().decks[option]}
          </>
        )}
        onChange={chosen.deck.set}
      />
      <Choice
        legend={t().language}
        options={LANGUAGE_CODES}
        value={language.value}
        label={(code) => <span lang={code}>{LANGUAGES[code]}</span>}
        onChange={chosen.language.set}
      />
      <Choice
        legend={t().theme}
        options={THEMES}
        value={theme.value}
        label={(option) => t().themes[option]}
        onChange={chosen.theme.set}
      />
      <div class="stack tight">
        <NameField onEnter={() => saving.run(saveName)} />
        {player.value && (
          <p class="hint">
            {t().playerName} <b class="selectable">{player.value.name}</b>
          </p>
        )}
      </div>
      <Problem error={saving.error} />
      <ActionButton class="button primary" action={saving} work={saveName}>
        {t().done}
      </ActionButton>
    </Dialog>
  );
}

const t = translated({
  en: {
    settings: "Settings",
    deck: "Cards",
    decks: { italian: "Italian", french: "French" },
    language: "Language",
    theme: "Colours",
    themes: { system: "System", light: "Light", dark: "Dark" },
    playerName: "Others can invite you by your player name:",
    done: "Done",
  },
  it: {
    settings: "Impostazioni",
    deck: "Carte",
    decks: { italian: "Italiane", french: "Francesi" },
    language: "Lingua",
    theme: "Colori",
    themes: { system: "Sistema", light: "Chiari", dark: "Scuri" },
    playerName: "Gli altri possono invitarti con il tuo nome utente:",
    done: "Fatto",
  },
  hu: {
    settings: "Beállítások",
    deck: "Kártya",
    decks: { italian: "Olasz", french: "Francia" },
    language: "Nyelv",
    theme: "Színek",
    themes: { system: "Rendszer", light: "Világos", dark: "Sötét" },
    playerName: "Mások a játékosneveddel hívhatnak meg:",
    done: "Kész",
  },
});

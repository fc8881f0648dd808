import { translated } from "../language/language";
import { player, typedName } from "../state/player";
import { mayPlay } from "../state/server";

const LONGEST_NAME = 64;

/** The name that others see. `ensurePlayer` sends it. A player whom a backend names gets no field. */
export function NameField({ onEnter }: { onEnter?: () => void }) {
  if (!(player.value?.mayChangeDisplayName ?? mayPlay())) return null;
  return (
    <label class="field">
      <span class="caption">{t().name}</span>
      <input
        type="text"
        autocomplete="nickname"
        maxLength={LONGEST_NAME}
        placeholder={t().optional}
        value={typedName.value ?? player.value?.displayName ?? ""}
        onInput={({ currentTarget }) => {
          typedName.value = currentTarget.value;
        }}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || !onEnter) return;
          event.preventDefault(); // or the key would also press whatever gets the focus next
          onEnter();
        }}
      />
    </label>
  );
}

const t = translated({
  en: { name: "Your name", optional: "Optional" },
  it: { name: "Il tuo nome", optional: "Facoltativo" },
  hu: { name: "A neved", optional: "Nem kötelező" },
});

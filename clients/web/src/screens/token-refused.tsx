import { reasonOf } from "../api/errors";
import { forgetToken, tabToken } from "../api/token";
import { Heading } from "../frame/heading";
import { translated } from "../language/language";
import { PanelWithCards } from "../parts/panel-with-cards";
import { explain } from "../words/errors";

/** The token is kept until the player gives it up, because the fault may be the server's and may pass. */
export function TokenRefused({ error }: { error: unknown }) {
  function startAgain() {
    forgetToken();
    location.reload();
  }

  return (
    <main class="page narrow stack">
      <Heading text={t().title} />
      <PanelWithCards class="empty">{explain(error)}</PanelWithCards>
      <button type="button" class="button primary" onClick={() => location.reload()}>
        {t().retry}
      </button>
      {["TOKEN_INVALID", "TOKEN_EXPIRED"].includes(reasonOf(error)) && (
        <button type="button" class="button" onClick={startAgain}>
          {tabToken.value ? t().signOut : t().newGuest}
        </button>
      )}
    </main>
  );
}

const t = translated({
  en: {
    title: "Cannot sign you in",
    retry: "Try again",
    signOut: "Continue without this sign-in",
    newGuest: "Start afresh as a new guest",
  },
  it: {
    title: "Accesso non riuscito",
    retry: "Riprova",
    signOut: "Continua senza questo accesso",
    newGuest: "Ricomincia come nuovo ospite",
  },
  hu: {
    title: "Nem sikerült bejelentkezni",
    retry: "Újrapróbálom",
    signOut: "Folytatás e bejelentkezés nélkül",
    newGuest: "Újrakezdés új vendégként",
  },
});

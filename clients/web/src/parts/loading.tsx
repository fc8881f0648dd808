import { translated } from "../language/language";

export function Loading() {
  return (
    <p class="loading" role="status">
      <span class="visually-hidden">{t().loading}</span>
    </p>
  );
}

const t = translated({ en: { loading: "Loading…" }, it: { loading: "Caricamento…" }, hu: { loading: "Betöltés…" } });

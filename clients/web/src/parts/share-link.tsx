import { useRef, useState } from "preact/hooks";
import { translated } from "../language/language";
import { Icon } from "./icon";

const LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "[::1]"];

export function ShareLink({ label, url }: { label: string; url: string }) {
  const field = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState(false);

  function copy() {
    field.current?.select();
    // navigator.clipboard needs HTTPS, which a server on a home network lacks.
    setCopied(document.execCommand("copy"));
  }

  return (
    <div class="stack tight">
      <label class="field">
        <span class="caption">{label}</span>
        <input ref={field} type="text" readOnly value={url} onFocus={({ currentTarget }) => currentTarget.select()} />
      </label>
      <div class="buttons">
        <button type="button" class="button primary" aria-live="polite" onClick={copy}>
          <Icon name="link" />
          {copied ? t().copied : t().copy}
        </button>
        {"share" in navigator && (
          // It rejects when the player closes the system's sheet.
          <button type="button" class="button" onClick={() => navigator.share({ url }).catch(() => {})}>
            {t().share}
          </button>
        )}
      </div>
      {LOOPBACK_HOSTS.includes(location.hostname) && <p class="hint">{t().local}</p>}
    </div>
  );
}

const t = translated({
  en: { copy: "Copy link", copied: "Copied", share: "Share…", local: "This address works only on this computer." },
  it: {
    copy: "Copia il link",
    copied: "Copiato",
    share: "Condividi…",
    local: "Questo indirizzo funziona solo su questo computer.",
  },
  hu: {
    copy: "Link másolása",
    copied: "Kimásolva",
    share: "Megosztás…",
    local: "Ez a cím csak ezen a számítógépen működik.",
  },
});

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../hooks/use-action";
import { useLoaded } from "../hooks/use-loaded";
import { translated } from "../language/language";
import { ActionButton } from "./action-button";
import { Loading } from "./loading";
import { Problem } from "./problem";

const PAGE_SIZE = 20;

export interface Paging {
  pageSize: number;
  pageToken: string;
}

interface Page<Item> {
  items: readonly Item[];
  nextPageToken: string;
}

interface Props<Item> {
  load: (paging: Paging, signal: AbortSignal) => Promise<Page<Item>>;
  row: (item: Item) => ComponentChildren;
  empty: string;
  /** Keeps the first page current, until more are asked for. */
  live?: boolean;
}

/** A list that the server gives a page at a time. */
export function PagedList<Item>({ load, row, empty, live = false }: Props<Item>) {
  const [extended, setExtended] = useState<Page<Item>>();
  const first = useLoaded((signal) => loadSome("", signal), live && !extended);
  const more = useAction();
  const shown = extended ?? first.value;

  /** A page before the last may be empty. */
  async function loadSome(pageToken: string, signal: AbortSignal): Promise<Page<Item>> {
    const page = await load({ pageSize: PAGE_SIZE, pageToken }, signal);
    return page.items.length === 0 && page.nextPageToken ? loadSome(page.nextPageToken, signal) : page;
  }

  if (!shown) return first.error ? <Problem error={first.error} /> : <Loading />;

  const extend = async (signal: AbortSignal) => {
    const { items, nextPageToken } = await loadSome(shown.nextPageToken, signal);
    setExtended({ items: [...shown.items, ...items], nextPageToken });
  };
  return (
    <>
      {shown.items.length > 0 ? <ul class="rows">{shown.items.map(row)}</ul> : <p class="empty">{empty}</p>}
      <Problem error={more.error ?? first.error} />
      {shown.nextPageToken && (
        <ActionButton action={more} work={extend}>
          {t().more}
        </ActionButton>
      )}
    </>
  );
}

const t = translated({ en: { more: "Show more" }, it: { more: "Mostra altro" }, hu: { more: "Továbbiak" } });

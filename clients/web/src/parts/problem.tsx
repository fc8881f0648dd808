import { explain } from "../words/errors";

/** Says why a request failed, if it did. */
export function Problem({ error }: { error: unknown }) {
  if (!error) return null;
  return (
    <p class="problem" role="alert">
      {explain(error)}
    </p>
  );
}

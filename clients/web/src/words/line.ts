/** Joins the parts that are there with dots. Each dot stays with the part before it when the line wraps. */
export function inOneLine(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\u00a0· ");
}

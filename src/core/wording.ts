const LONGEST_QUOTE = 60;
const LONGEST_LIST = 30;

/** Users' text for a terminal or a message: control characters become visible escapes. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** A value as a message shows it: text in quotes, cut when long. */
export function quote(value: unknown): string {
  if (typeof value === "object" && value !== null && !(value instanceof Date)) {
    return Array.isArray(value) ? "an array" : "an object";
  }
  const text = String(value);
  const shown = printable(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
  return typeof value === "string" ? `"${shown}"` : shown;
}

export function quoteList(
  values: readonly unknown[],
  show = quote,
  rest = (more: number) => `and ${more} more`,
): string {
  const shown = values.slice(0, LONGEST_LIST).map(show).join(", ");
  return values.length > LONGEST_LIST ? `${shown} ${rest(values.length - LONGEST_LIST)}` : shown;
}

/** "1 row", "2,000 rows". */
export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount < 1000 ? amount : String(amount).replace(/\B(?=(\d{3})+$)/g, ",")} ${amount === 1 ? singular : plural}`;
}

const comparable = (text: string): string => text.slice(0, LONGEST_QUOTE).toLowerCase();

/** The known name with the fewest edits from `name`, ignoring case. */
export function nearest(name: string, known: readonly string[]): string | undefined {
  let best: string | undefined;
  let fewest = Number.POSITIVE_INFINITY;
  for (const candidate of known) {
    const edits = editDistance(comparable(name), comparable(candidate));
    if (edits < fewest) [best, fewest] = [candidate, edits];
  }
  return best;
}

/** A sentence, with a leading space, that offers the nearest known name, if any resembles `name`. */
export function didYouMean(name: string, known: readonly string[]): string {
  const typed = comparable(name);
  const resembles = (other: string): boolean =>
    other.includes(typed) || 2 * editDistance(typed, other) <= Math.max(typed.length, other.length);
  return offer(
    nearest(
      name,
      known.filter((other) => resembles(comparable(other))),
    ),
  );
}

export const offer = (name: string | undefined): string => (name === undefined ? "" : ` Did you mean ${quote(name)}?`);

function editDistance(a: string, b: string): number {
  let previous = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const current = [i + 1];
    for (let j = 0; j < b.length; j++) {
      current.push(Math.min(current[j] + 1, previous[j + 1] + 1, previous[j] + (a[i] === b[j] ? 0 : 1)));
    }
    previous = current;
  }
  return previous[b.length];
}

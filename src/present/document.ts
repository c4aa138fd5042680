import type { Verdict } from '../core/fairness/gap';
import type { Place } from '../protocol/panel';
import type { Bar, Chart } from './charts';

/** Where a link leads: another view, or a row or an option within this one. */
export type Destination = Partial<Place> & { readonly option?: string };

export interface Link {
  readonly text: string;
  readonly to: Destination;
  /** For a screen reader, where the text means little alone. */
  readonly description?: string;
}

export type Cell = string | Link | { readonly verdict: Verdict };

export interface Table<Content extends Cell = Cell> {
  readonly head: readonly string[];
  readonly rows: readonly (readonly Content[])[];
}

export type TextTable = Table<string>;

export interface VerdictLine {
  readonly verdict: Verdict;
  readonly name?: string;
  readonly sentence: string;
  readonly meaning?: string;
  /** The finding as one line that stands alone, as a log needs it. */
  readonly line?: string;
}

export interface Sentence {
  readonly kind: 'sentence';
  readonly tone?: 'lead' | 'aside' | 'notice' | 'problem';
  readonly text: string;
  readonly verdict?: Verdict;
  /** It follows the text, where there is somewhere to go. */
  readonly link?: Link;
}

export interface Choice {
  readonly kind: 'choice';
  readonly label: string;
  readonly names: readonly string[];
  readonly content: (index: number) => Document;
  readonly first?: number;
  readonly isSlider?: boolean;
  /** What each alternative stands for. The panel opens on the one that it is at, and remembers a change. */
  readonly places?: readonly Partial<Place>[];
  /** Which alternatives text spells out; all by default. */
  readonly printed?: readonly number[];
}

/** One finding: what it is, a glance at its figures, and what can be done. */
export interface Card {
  readonly kind: 'card';
  readonly verdict: Verdict;
  readonly title: string;
  readonly content: Document;
  readonly glance?: Glance;
  readonly actions?: Document;
}

/** A few bars, small enough to stand beside a sentence. */
export interface Glance {
  readonly title: string;
  readonly bars: readonly Bar[];
}

export type Block =
  | Card
  | Sentence
  | Choice
  | Chart
  | { readonly kind: 'list'; readonly items: readonly string[]; readonly isNumbered?: boolean }
  | { readonly kind: 'verdicts'; readonly lines: readonly VerdictLine[] }
  | { readonly kind: 'verbatim'; readonly lines: readonly string[] }
  | { readonly kind: 'section'; readonly heading?: string; readonly content: Document }
  | {
      readonly kind: 'folded';
      readonly title: string;
      readonly isTable: boolean;
      readonly content: () => Document;
    }
  | { readonly kind: 'only'; readonly medium: 'page' | 'text'; readonly content: Document }
  | { readonly kind: 'control'; readonly element: unknown };

/**
 * A result's content, with no format. A page (the panel or the report) and text (the terminal or Markdown)
 * render the same one. A string is a paragraph, and whatever is falsy is left out. Each renderer escapes the text.
 */
export type Document = Block | Table | string | false | null | undefined | readonly Document[];

export interface TitledDocument {
  readonly title: string;
  readonly content: Document;
}

export const VERDICT_MARKS: Record<Verdict, string> = { pass: '✓', fail: '✗', inconclusive: '?' };

export const isSequence = (document: Document): document is readonly Document[] => Array.isArray(document);

const toned =
  (tone: Sentence['tone']) =>
  (text: string): Sentence => ({ kind: 'sentence', tone, text });

/** The answer, which comes before its evidence. */
export const lead = toned('lead');
export const aside = toned('aside');
export const notice = toned('notice');
export const problem = toned('problem');

export const withLink = (text: string, link: Link, more: Partial<Sentence> = {}): Sentence => ({
  kind: 'sentence',
  text,
  link,
  ...more,
});

export const bullets = (items: readonly string[]): Document => items.length > 0 && { kind: 'list', items };
export const numberedList = (items: readonly string[]): Block => ({ kind: 'list', items, isNumbered: true });
export const verdicts = (lines: readonly VerdictLine[]): Block => ({ kind: 'verdicts', lines });

/** Lines for a terminal, as they are, with the empty ones. */
export const verbatim = (lines: readonly string[]): Block => ({ kind: 'verbatim', lines });

/** A terminal sets it apart and leaves out the heading. */
export const section = (heading: string | undefined, ...content: Document[]): Block => ({
  kind: 'section',
  heading,
  content,
});

/** A click away on a page, and in full in text. Most are never opened, so a costly one is given as a function. */
export const folded = (table: Table | (() => Table), title = 'Table'): Block => ({
  kind: 'folded',
  title,
  isTable: true,
  content: typeof table === 'function' ? table : () => table,
});

/** The same for prose. Its summary says something itself, so a printed page keeps it. */
export const summarised = (summary: string, ...content: Document[]): Block =>
  onRequest(summary, () => content);

/** The same, for what is not worked out until someone opens it. */
export const onRequest = (summary: string, content: () => Document): Block => ({
  kind: 'folded',
  title: summary,
  isTable: false,
  content,
});

/** One at a time on a page, and one after another in text. */
export const choice = (
  label: string,
  names: readonly string[],
  content: Choice['content'],
  more: Partial<Choice> = {},
): Document => names.length > 0 && { kind: 'choice', label, names, content, ...more };

/** For a chart's caption, or detail that would drown a log. */
export const onPage = (...content: Document[]): Block => ({ kind: 'only', medium: 'page', content });

/** For what a page says with a chart or a heading. */
export const inText = (...content: Document[]): Block => ({ kind: 'only', medium: 'text', content });

/** A command prints a result's notes to standard error, so only a page has them in place. */
export const pageNotes = (notes: readonly string[]): Block => onPage(notes.map(aside));

/** Puts a link in the first cell of each row for which `linkOf` has one. */
export const withRowLinks = (
  { head, rows }: TextTable,
  linkOf: (name: string, row: number) => Link | undefined,
): Table => ({ head, rows: rows.map(([name, ...rest], at) => [linkOf(name, at) ?? name, ...rest]) });

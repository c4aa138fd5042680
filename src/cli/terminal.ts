import stringWidth from 'string-width';
import type { Verdict } from '../core/fairness/gap';
import type { TextTable } from '../present/document';

/** Users' text must not move the cursor, recolour the terminal or start a line of its own in a CI log. */
export const plain = (text: string): string => text.replace(/\p{Cc}/gu, ' ');

export const VERDICT_MARKS: Record<Verdict, string> = { pass: '✓', fail: '✗', inconclusive: '?' };

/** Lines of output, with a blank line between paragraphs. */
export type Paragraph = readonly string[];

export function tableLines({ head, rows }: TextTable): string[] {
  const cells = [head, ...rows].map((row) => row.map(plain));
  const widths = head.map((_, column) =>
    cells.reduce((most, row) => Math.max(most, stringWidth(row[column])), 0),
  );
  const padded = (cell: string, column: number) => cell + ' '.repeat(widths[column] - stringWidth(cell));
  return cells.map((row) => `  ${row.map(padded).join('  ')}`.trimEnd());
}

export const paragraphsText = (paragraphs: readonly Paragraph[]): string =>
  paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(plain).join('\n'))
    .join('\n\n');

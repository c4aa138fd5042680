import stringWidth from 'string-width';
import type { Document, TextTable } from '../present/document';
import { asText, type TextBlock } from '../present/text';

/** Users' text must not move the cursor, recolour the terminal or start a line of its own in a CI log. */
export const plain = (text: string): string => text.replace(/\p{Cc}/gu, ' ');

function tableLines({ head, rows }: TextTable): string[] {
  const cells = [head, ...rows].map((row) => row.map(plain));
  const widths = head.map((_, column) =>
    cells.reduce((most, row) => Math.max(most, stringWidth(row[column])), 0),
  );
  const padded = (cell: string, column: number) => cell + ' '.repeat(widths[column] - stringWidth(cell));
  return cells.map((row) => `  ${row.map(padded).join('  ')}`.trimEnd());
}

/** Ends a paragraph. Several in a row make one blank line. */
const BREAK = null;

function linesOf(block: TextBlock): readonly (string | typeof BREAK)[] {
  switch (block.kind) {
    case undefined:
      return [...tableLines(block), BREAK];
    case 'sentence':
      return [block.text];
    case 'list':
      return block.items.map((item, at) => `  ${block.isNumbered ? `${at + 1}.` : '-'} ${item}`);
    case 'verbatim':
      return block.lines;
    case 'section':
      return [BREAK, ...block.content.flatMap(linesOf), BREAK];
  }
}

export function terminalText(document: Document): string {
  const paragraphs: string[][] = [[]];
  for (const line of asText(document).flatMap(linesOf))
    if (line === BREAK) paragraphs.push([]);
    else paragraphs.at(-1)!.push(plain(line));
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

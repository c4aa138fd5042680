import type { Document, TextTable } from '../present/document';
import { asText, type TextBlock } from '../present/text';
import { widthsOf } from './text-width';

/** Users' text must not move the cursor, recolour the terminal or start a line of its own in a CI log. */
export const plain = (text: string): string => text.replace(/\p{Cc}/gu, ' ');

async function padded(cells: readonly string[]): Promise<string[]> {
  const widths = await widthsOf(cells);
  const widest = widths.reduce((most, width) => Math.max(most, width));
  return cells.map((cell, row) => cell + ' '.repeat(widest - widths[row]));
}

async function tableLines({ head, rows }: TextTable): Promise<string[]> {
  const lines = [head, ...rows];
  const longest = rows.reduce((most, row) => (row.length > most.length ? row : most), head);
  const columns = await Promise.all(
    longest.map((_, column) => padded(lines.map((row) => plain(row[column] ?? '')))),
  );
  return lines.map((_, row) => `  ${columns.map((cells) => cells[row]).join('  ')}`.trimEnd());
}

/** Ends a paragraph. Several in a row make one blank line. */
const BREAK = null;

const linesOfAll = async (blocks: readonly TextBlock[]) => (await Promise.all(blocks.map(linesOf))).flat();

async function linesOf(block: TextBlock): Promise<readonly (string | typeof BREAK)[]> {
  switch (block.kind) {
    case undefined:
      return [...(await tableLines(block)), BREAK];
    case 'sentence':
      return [block.text];
    case 'list':
      return block.items.map((item, at) => `  ${block.isNumbered ? `${at + 1}.` : '-'} ${item}`);
    case 'verbatim':
      return block.lines;
    case 'section':
      return [BREAK, ...(await linesOfAll(block.content)), BREAK];
  }
}

export async function terminalText(document: Document): Promise<string> {
  const paragraphs: string[][] = [[]];
  for (const line of await linesOfAll(asText(document)))
    if (line === BREAK) paragraphs.push([]);
    else paragraphs.at(-1)!.push(plain(line));
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

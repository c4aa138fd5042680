import type { Block, TextDocument } from './document';

/** Markup anywhere; the marks that make an address a link; and those that open a block. */
const MARKUP = /[\\`*_[\]<>|~&#$@]|:(?=\/\/)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)](?= |$)/gi;

const escaped = (text: string) =>
  text
    .replace(/[\p{Cc}\u2028\u2029]+/gu, ' ')
    .trim()
    .replace(MARKUP, '\\$&');

const tableRow = (cells: readonly string[]) => `| ${cells.join(' | ')} |`;

function blockText(block: Block): string {
  if (block.kind === 'paragraph') return escaped(block.text);
  if (block.kind === 'list')
    return block.items
      .map((item, at) => `${block.numbered ? `${at + 1}.` : '-'} ${escaped(item)}`)
      .join('\n');
  const [head, ...rows] = [block.head, ...block.rows].map((cells) => tableRow(cells.map(escaped)));
  return [head, tableRow(block.head.map(() => '---')), ...rows].join('\n');
}

export const markdownOf = ({ title, sections }: TextDocument): string =>
  `${[
    `# ${escaped(title)}`,
    ...sections.flatMap(({ heading, blocks }) => [
      ...(heading === undefined ? [] : [`## ${escaped(heading)}`]),
      ...blocks.map(blockText),
    ]),
  ].join('\n\n')}\n`;

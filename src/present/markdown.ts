import type { TitledDocument } from './document';
import { type TextBlock, asText } from './text';

/** Markup anywhere; the marks that make an address a link; and those that open a block. */
const MARKUP = /[\\`*_[\]<>|~&#$@]|:(?=\/\/)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)](?= |$)/gi;

const escaped = (text: string) =>
  text
    .replace(/[\p{Cc}\u2028\u2029]+/gu, ' ')
    .trim()
    .replace(MARKUP, '\\$&');

const tableRow = (cells: readonly string[]) => `| ${cells.join(' | ')} |`;

/** A section's heading is of the level `depth`. */
function paragraphsOf(block: TextBlock, depth: number): string[] {
  switch (block.kind) {
    case undefined: {
      const [head, ...rows] = [block.head, ...block.rows].map((cells) => tableRow(cells.map(escaped)));
      return [[head, tableRow(block.head.map(() => '---')), ...rows].join('\n')];
    }
    case 'sentence':
      return [escaped(block.text)];
    case 'list':
      return [
        block.items.map((item, at) => `${block.isNumbered ? `${at + 1}.` : '-'} ${escaped(item)}`).join('\n'),
      ];
    case 'verbatim':
      return block.lines.map(escaped);
    case 'section': {
      const heading = block.heading === undefined ? [] : [`${'#'.repeat(depth)} ${escaped(block.heading)}`];
      return [...heading, ...block.content.flatMap((each) => paragraphsOf(each, depth + heading.length))];
    }
  }
}

export const markdownOf = ({ title, content }: TitledDocument): string =>
  `${paragraphsOf({ kind: 'section', heading: title, content: asText(content) }, 1).join('\n\n')}\n`;

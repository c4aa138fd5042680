import type { Block, TextDocument } from '../../src/present/document';
import { h, lead, list, section } from './dom';
import { table } from './table';

function blockElement(block: Block): HTMLElement {
  if (block.kind === 'paragraph') return h('p', {}, block.text);
  if (block.kind === 'table') return table(block);
  return list(block.numbered ? 'ol' : 'ul', block.items);
}

export const documentElement = ({ title, sections }: TextDocument): HTMLElement =>
  h(
    'article',
    {},
    lead(title),
    sections.map(({ heading, blocks }) =>
      heading === undefined ? blocks.map(blockElement) : section(heading, blocks.map(blockElement)),
    ),
  );

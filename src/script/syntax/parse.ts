import { LRUCache } from 'lru-cache';
import type { Statement } from './ast';
import { statementStarts } from './chunks';
import { block } from './statements';
import { parseTree } from './tree';

/** One top-level statement. Offsets in `statements` count from `offset`. */
export interface Chunk {
  readonly offset: number;
  readonly text: string;
  readonly statements: readonly Statement[];
}

const parsed = new LRUCache<string, readonly Statement[]>({
  max: 20_000,
  maxSize: 2_000_000,
  sizeCalculation: (_, text) => text.length + 1,
  memoMethod: (text) => block(parseTree(text)),
});

export function parseCell(cell: string): Chunk[] {
  return statementStarts(cell).map((offset, i, starts) => {
    const text = cell.slice(offset, starts[i + 1]);
    return { offset, text, statements: parsed.memo(text) };
  });
}

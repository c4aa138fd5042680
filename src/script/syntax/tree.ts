import { parser } from '@lezer/python';
import type { Range } from './ast';
import { maskForParser } from './chunks';

/** The parser's node as a plain object, without comments. */
export interface Node extends Range {
  readonly name: string;
  readonly children: readonly Node[];
  /** Whether the parser had to skip or invent one of its children. */
  readonly broken: boolean;
  readonly source: string;
}

export const textOf = (node: Node): string => node.source.slice(node.from, node.to);

const LEAF: readonly Node[] = [];

export function parseTree(source: string): Node {
  const cursor = parser.parse(maskForParser(source)).cursor();
  const read = (): Node => {
    const { name, from, to } = cursor;
    if (!cursor.firstChild()) return { name, from, to, children: LEAF, broken: false, source };
    const children: Node[] = [];
    let broken = false;
    do {
      if (cursor.type.isError) broken = true;
      else if (cursor.name !== 'Comment') children.push(read());
    } while (cursor.nextSibling());
    cursor.parent();
    return { name, from, to, children, broken, source };
  };
  return read();
}

/** The runs of nodes between separators, empty ones included. */
export function splitAt(nodes: readonly Node[], separator: string): Node[][] {
  const groups: Node[][] = [[]];
  for (const node of nodes) {
    if (node.name === separator) groups.push([]);
    else groups[groups.length - 1].push(node);
  }
  return groups;
}

export const commaSeparated = (nodes: readonly Node[]): Node[][] =>
  splitAt(nodes, ',').filter((group) => group.length > 0);

export const childNamed = (node: Node, name: string): Node | undefined =>
  node.children.find((child) => child.name === name);

/** The children between a node's brackets, of which the closing one may be missing. */
export const inside = ({ children }: Node): Node[] =>
  children.slice(1, ')]}'.includes(children.at(-1)?.name ?? '') ? -1 : undefined);

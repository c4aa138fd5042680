// Generated code stands between marks that editors fold, so that a later edit can take it out again.
import { InputError } from '../../core/errors';
import { applyEdits, type TextEdit } from '../drop-feature';
import type { Expression } from '../syntax/ast';
import { Outline, type Line } from './outline';

export type RegionKind = 'training' | 'thresholds' | 'promise';

export const region = (kind: RegionKind, code: string): string =>
  `# region Evenhand ${kind}\n${code.trimEnd()}\n# endregion`;

/** Starts the comment that keeps the cut-off which an edit replaced. */
export const IN_PLACE_OF = '# In place of: ';

const pattern = (kind: RegionKind) =>
  new RegExp(`^([ \\t]*)# region Evenhand ${kind}\\b[^]*?^[ \\t]*# endregion.*(?:\\r?\\n)?`, 'gm');

/** The variables and functions that a region defines. */
const namesIn = ([code, indent]: RegExpExecArray): string[] =>
  [...code.matchAll(new RegExp(`^${indent}(?:def (\\w+)|(\\w[\\w, ]*) = )`, 'gm'))].flatMap((found) =>
    (found[1] ?? found[2]).split(', '),
  );

interface Earlier {
  readonly names: ReadonlySet<string>;
  readonly code: string;
}

/** What stood where an edit put this expression. */
function original(
  node: Expression,
  text: (part: Expression) => string,
  { names, code }: Earlier,
): string | undefined {
  const isOurs = (part?: Expression): boolean =>
    part?.type === 'name' ? names.has(part.name) : part?.type === 'index' && isOurs(part.owner);
  if (node.type !== 'call') {
    return isOurs(node) ? code.split(IN_PLACE_OF)[1]?.split(/\r?\n/)[0] : undefined;
  }
  const [{ callee }, args] = [node, node.args.map(({ value }) => value)];
  if (callee.type === 'attribute')
    return callee.name === 'take' && isOurs(args[0]) ? text(callee.owner) : undefined;
  if (!isOurs(callee)) return undefined;
  const [model, ...given] = args.map(text);
  if (/^predict/.test(text(callee))) return `${model}.predict(${given[0]})`;
  if (/^score/.test(text(callee))) return `${model}.score(${given[0]}, ${given[1]})`;
  return /^(decorrelated|fair_labels)/.test(text(callee)) ? model : original(callee, text, { names, code });
}

/** The first use of an earlier edit, taken back. */
function nextUndoing(outline: Outline, earlier: Earlier): TextEdit | undefined {
  const mentions = (line: Line, node: Expression) =>
    outline
      .text(line, node)
      .match(/\w+/g)
      ?.some((word) => earlier.names.has(word));
  for (const { line, node, parent } of outline.nodes) {
    const weights = node.type === 'call' && node.args.length > 2 ? node.args.at(-1)! : undefined;
    if (weights && /sample_weight$|^\*\*/.test(weights.name ?? '') && mentions(line, weights.value)) {
      const span = outline.span(line, weights.value);
      return { span: { ...span, start: outline.cells[span.cell].lastIndexOf(',', span.start) }, text: '' };
    }
    const isOperand = parent?.type === 'binary' || parent?.type === 'call';
    const isWhole =
      node.type === 'call' ||
      (node.type === 'index' && isOperand) ||
      (node.type === 'name' && parent?.type === 'binary');
    const text = isWhole ? original(node, (part) => outline.text(line, part), earlier) : undefined;
    if (text !== undefined) return { span: outline.span(line, node), text };
  }
  return undefined;
}

/** The script as it was before an edit of this kind. */
export function withoutEdit(cells: readonly string[], kind: RegionKind): readonly string[] {
  const regions = cells.flatMap((cell) => [...cell.matchAll(pattern(kind))]);
  if (regions.length === 0) return cells;
  const earlier = { names: new Set(regions.flatMap(namesIn)), code: regions.map(([code]) => code).join('') };
  let outline = new Outline(cells.map((cell) => cell.replace(pattern(kind), '')));
  for (let edit; (edit = nextUndoing(outline, earlier));)
    outline = new Outline(applyEdits(outline.cells, [edit]));
  const left = outline.nodes.find(({ node }) => node.type === 'name' && earlier.names.has(node.name));
  if (!left) return outline.cells;
  throw new InputError(
    `This edit replaces the earlier one, but your own code uses ${outline.text(left.line, left.node)} from that. Remove that use first.`,
  );
}

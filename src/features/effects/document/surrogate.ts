import type { Branching, RuleNode } from '../../../core/effects/surrogate/rules';
import { groupedBy } from '../../../core/maps';
import type { Summarised } from '../contract';
import { capitalized, cellText, counted, percent, whole } from '../../../present/format';
import {
  aside,
  folded,
  inText,
  lead,
  onPage,
  section,
  verbatim,
  type TextTable,
} from '../../../present/document';
import { notCauses, scoreName, scoreText, subjectOf } from './scores';
import { type Branch, treeChart } from '../../../present/charts';
import { scoreAxis } from './plots';
import { conditionText } from '../../../present/conditions';

/** Below this R², the tree leaves out more than a reader would assume. */
const ROUGH_BELOW = 0.7;

/** One condition for each column, since each on a path narrows those before it. */
const merged = (path: readonly Branching[]): Branching[] =>
  [...groupedBy(path, ({ feature }) => feature).values()].map((own) =>
    own.reduce((sofar, later) => ({ ...sofar, ...later })),
  );

/** Each leaf, with the conditions on the way to it. */
export function leavesOf(
  node: RuleNode,
  above: readonly Branching[] = [],
): { leaf: RuleNode; path: readonly Branching[] }[] {
  const path = node.condition ? [...above, node.condition] : above;
  return node.children?.flatMap((child) => leavesOf(child, path)) ?? [{ leaf: node, path }];
}

function surrogateSentence(summary: Summarised): string {
  const { r2, agreement } = summary.fidelity;
  if (r2 === null)
    return `${capitalized(subjectOf(summary))} gives every row that was checked the same score.`;
  const decisions = agreement
    ? `makes the same decision as ${subjectOf(summary)} for ${percent(agreement.value)} of rows, and `
    : '';
  const scores = agreement ? 'its scores' : `${subjectOf(summary)}'s scores`;
  const rough = r2 < ROUGH_BELOW ? ' It is only a rough sketch.' : '';
  return `A tree of ${counted(leavesOf(summary.tree).length, 'rule')} ${decisions}explains ${percent(Math.max(r2, 0))} of the variance of ${scores}.${rough}`;
}

function surrogateMethodSentence(summary: Summarised): string {
  const { rows, agreement } = summary.fidelity;
  const interval = agreement
    ? ` (agreement ${percent(agreement.low, 1)} to ${percent(agreement.high, 1)}, at 95%)`
    : '';
  return `Each leaf gives the mean ${scoreName(summary)} of its rows. The splits are fitted to resampled and perturbed rows, and checked on ${whole(rows)} real rows kept from them${interval}. ${notCauses(summary)}`;
}

const leafText = (summary: Summarised, { score, share }: RuleNode): string =>
  `${scoreText(summary, score!)} (${percent(share)} of rows)`;

/** The tree as an outline, a line for each branch. */
function treeLines(summary: Summarised, node = summary.tree, indent = ''): string[] {
  if (!node.children) return indent === '' ? [`every row → ${leafText(summary, node)}`] : [];
  return node.children.flatMap((child, side) => [
    `${indent}${side === 0 ? '├─' : '└─'} ${branchText(child.condition!)}${child.children ? '' : ` → ${leafText(summary, child)}`}`,
    ...treeLines(summary, child, indent + (side === 0 ? '│  ' : '   ')),
  ]);
}

export const rulesTable = (summary: Summarised): TextTable => ({
  head: [capitalized(scoreName(summary)), 'Rows', 'When'],
  rows: leavesOf(summary.tree)
    .sort((a, b) => b.leaf.score! - a.leaf.score!)
    .map(({ leaf, path }) => [
      scoreText(summary, leaf.score!),
      percent(leaf.share, 1),
      merged(path).map(branchText).join(', and ') || 'always',
    ]),
});

export function surrogateDocument(summary: Summarised) {
  const branchesOf = ({ children = [] }: RuleNode): Branch[] =>
    children.map((node) => ({
      label: branchText(node.condition!),
      leaf: node.score === undefined ? undefined : { value: node.score, text: leafText(summary, node) },
      children: branchesOf(node),
    }));
  const axis = scoreAxis(summary, capitalized(scoreName(summary)));
  return [
    lead(surrogateSentence(summary)),
    summary.tree.children &&
      treeChart('A small tree that imitates the model', branchesOf(summary.tree), axis),
    onPage(folded(rulesTable(summary))),
    inText(section(undefined, verbatim(treeLines(summary)))),
    aside(surrogateMethodSentence(summary)),
  ];
}

export function branchText({ feature, ...rest }: Branching): string {
  return conditionText({ column: feature, ...rest }, cellText);
}

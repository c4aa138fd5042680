import type { SplitSide } from '../../../core/causal/effect-tree';
import type { GroupEffect, Heterogeneity } from '../../../core/causal/heterogeneity';
import type { CausalEstimate } from '../contract';
import { capitalized, counted, listed, percent, whole } from '../../../present/format';
import { attributeName, groupName } from '../../../present/groups';
import {
  aside,
  choice,
  folded,
  lead,
  onPage,
  section,
  type Document,
  type TextTable,
} from '../../../present/document';
import { effectBars, effectFormat, effectText, effectTitle, outcomeName } from './estimate';
import { type Branch, percentTick, lineChart, treeChart } from '../../../present/charts';
import { conditionText } from '../../../present/conditions';

const QUARTERS = ['Lowest quarter', 'Second quarter', 'Third quarter', 'Highest quarter'];

export interface Breakdown {
  readonly title: string;
  readonly groups: readonly (GroupEffect & { readonly name: string })[];
}

/** A bound that a later one tightens goes unsaid. */
function pathText(conditions: readonly SplitSide[]): string {
  const tightens = (later: SplitSide, own: SplitSide) =>
    later.column === own.column &&
    later.missing === own.missing &&
    ['atMost', 'above'].some((bound) => bound in later && bound in own);
  return conditions
    .filter((own, at) => !conditions.slice(at + 1).some((later) => tightens(later, own)))
    .map(splitText)
    .join(' and ');
}

function heterogeneitySentence({ test, heldOutRows, quarters, leaves }: Heterogeneity): string {
  const p = test.p < 0.001 ? 'p < 0.001' : `p = ${test.p.toFixed(3)}`;
  const rows = counted(heldOutRows, 'held-out row');
  if (!test.isReal && [...quarters, ...leaves].some(({ differs }) => differs))
    return `The effect differs in part of the ${rows}, though the forest's ranking as a whole is not confirmed there (corrected ${p}).`;
  return test.isReal
    ? `The effect differs between rows: the forest's ranking holds on ${rows} (corrected ${p}).`
    : `There is no clear sign that the effect differs between rows: the forest's ranking is not confirmed on ${rows} (corrected ${p}).`;
}

export function groupsSentence({ attributes }: Heterogeneity): string {
  if (attributes.length === 0) return 'No protected column is there to compare.';
  const differing = attributes
    .filter(({ groups }) => groups.some(({ differs }) => differs))
    .map(({ columns }) => attributeName(columns));
  return differing.length === 0
    ? 'No protected group is shown to have a different effect from the rest.'
    : `The effect differs by ${listed(differing)}.`;
}

export const byGroup = ({ attributes }: Heterogeneity): Breakdown[] =>
  attributes.map(({ columns, groups }) => ({
    title: `By ${attributeName(columns)}`,
    groups: groups.map((group) => ({ ...group, name: capitalized(groupName(columns, group.values)) })),
  }));

const byQuarter = ({ quarters }: Heterogeneity): Breakdown => ({
  title: 'By predicted effect',
  groups: quarters.map((quarter, at) => ({ ...quarter, name: QUARTERS[at] })),
});

/** Undefined unless held-out rows bear out some difference, since a tree of noise reads like a finding. */
function byLeaf({ leaves, test }: Heterogeneity): Breakdown | undefined {
  if (leaves.length < 2 || !(test.isReal || leaves.some(({ differs }) => differs))) return undefined;
  const groups = leaves.map((leaf) => ({ ...leaf, name: pathText(leaf.conditions) }));
  return { title: 'By a small tree', groups };
}

/** The leaf that moves furthest in the direction of the average effect. */
function gainSentence(result: CausalEstimate, heterogeneity: Heterogeneity): string {
  const sign = result.ate.value < 0 ? -1 : 1;
  const verb = sign < 0 ? 'lose' : 'gain';
  const ranked = (byLeaf(heterogeneity)?.groups ?? [])
    .flatMap(({ name, effect }) => (effect.value === null ? [] : { name, effect }))
    .sort((a, b) => sign * (b.effect.value - a.effect.value));
  if (ranked.length < 2) return `Nobody is shown to ${verb} more than others.`;
  const [most, least] = [ranked[0], ranked.at(-1)!];
  return `Those with ${most.name} ${verb} most in ${outcomeName(result)}: ${effectText(result, most.effect)}, against ${effectText(result, least.effect)} with ${least.name}.`;
}

const TREE_SENTENCE = 'A small tree describes where the effect is larger and smaller.';

const breakdownTable = (result: CausalEstimate, { title, groups }: Breakdown): TextTable => ({
  head: [title, 'Rows', 'Effect (joint 95%)', 'Differs'],
  rows: groups.map(({ name, n, effect, differs }) => [
    name,
    whole(n),
    effectText(result, effect),
    effect.value === null ? '' : differs ? 'yes' : 'not shown',
  ]),
});

function spreadSentence(result: CausalEstimate, spread: NonNullable<CausalEstimate['spread']>): string {
  const [low, high] = [spread[2], spread[spread.length - 3]];
  const format = effectFormat(result);
  return `The forest puts the middle ${percent(high.share - low.share)} of rows' effects between ${format(low.value)} and ${format(high.value)}.`;
}

const correctionSentence = ({ comparisons }: Heterogeneity): string =>
  `Quarters and tree are found on half of the rows and measured on the other half. Intervals and tests are corrected for ${comparisons} comparisons.`;

function branchesOf(result: CausalEstimate, leaves: Heterogeneity['leaves'], depth: number): Branch[] {
  const labels = leaves.map(({ conditions }) => splitText(conditions[depth]));
  return [...new Set(labels)].map((label) => {
    const below = leaves.filter((_, at) => labels[at] === label);
    if (below.length > 1) return { label, children: branchesOf(result, below, depth + 1) };
    const [{ effect }] = below;
    const leaf =
      effect.value === null ? undefined : { value: effect.value, text: effectText(result, effect) };
    return { label, leaf, children: [] };
  });
}

function spreadChart(result: CausalEstimate, spread: NonNullable<CausalEstimate['spread']>) {
  const points = spread.map(({ share, value, low, high }) => ({ x: share, y: value, low, high }));
  const rank = {
    title: 'Rows, from the lowest effect up',
    format: percentTick,
    min: 0,
    max: 1,
  };
  const effect = { title: 'Effect, with 95% interval', format: effectFormat(result) };
  return [
    spreadSentence(result, spread),
    lineChart('Effects by row', [{ name: 'Effect', points }], rank, effect),
    onPage(
      folded({
        head: [rank.title, effect.title],
        rows: spread.map((row) => [percent(row.share), effectText(result, row)]),
      }),
    ),
  ];
}

export function whoBenefits(result: CausalEstimate): Document {
  const { heterogeneity, spread } = result;
  if (!heterogeneity || !spread) return null;
  const breakdowns = [...byGroup(heterogeneity), byQuarter(heterogeneity)];
  const leaves = byLeaf(heterogeneity);
  const axis = { title: 'Effect on held-out rows', format: effectFormat(result) };
  return section(
    'Who benefits?',
    lead(gainSentence(result, heterogeneity)),
    `${heterogeneitySentence(heterogeneity)} ${groupsSentence(heterogeneity)}`,
    choice(
      'Effects',
      breakdowns.map(({ title }) => title),
      (at) => [
        effectBars(result, effectTitle(result, 'joint 95% interval'), breakdowns[at].groups),
        breakdownTable(result, breakdowns[at]),
      ],
    ),
    leaves && [
      onPage(TREE_SENTENCE),
      treeChart('A small tree of effects', branchesOf(result, heterogeneity.leaves, 0), axis),
      breakdownTable(result, leaves),
    ],
    aside(correctionSentence(heterogeneity)),
    spreadChart(result, spread),
  );
}

function splitText(side: SplitSide): string {
  if (!('levels' in side)) return conditionText({ ...side, orMissing: side.missing });
  const { column, levels, among, missing } = side;
  return conditionText(
    among ? { column, oneOf: levels, orMissing: missing || levels.length === 0 } : { column, noneOf: levels },
  );
}

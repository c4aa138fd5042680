import type { Heterogeneity } from '../../../src/core/causal/heterogeneity';
import { effectFormat, effectText, effectTitle } from '../../../src/features/causal/document/estimate';
import * as wording from '../../../src/features/causal/document/heterogeneity';
import { percent } from '../../../src/present/format';
import type { CausalEstimate } from '../../../src/features/causal/contract';
import { percentTick } from '../../charts/axes';
import { chart } from '../../charts/chart';
import { lines } from '../../charts/lines';
import { tree, type Branch } from '../../charts/tree';
import { chooser } from '../../ui/chooser';
import { aside, h, lead, section, type Child } from '../../ui/dom';
import { foldedTable, table } from '../../ui/table';
import { effectBars } from './effect-bars';

function branchesOf(result: CausalEstimate, leaves: Heterogeneity['leaves'], depth: number): Branch[] {
  const labels = leaves.map(({ conditions }) => wording.conditionText(conditions[depth]));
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
    h('p', {}, wording.spreadSentence(result, spread)),
    chart(lines('Effects by row', [{ name: 'Effect', points }], rank, effect)),
    foldedTable({
      head: [rank.title, effect.title],
      rows: spread.map((row) => [percent(row.share), effectText(result, row)]),
    }),
  ];
}

export function whoBenefits(result: CausalEstimate): Child {
  const { heterogeneity, spread } = result;
  if (!heterogeneity || !spread) return null;
  const breakdowns = [...wording.byGroup(heterogeneity), wording.byQuarter(heterogeneity)];
  const leaves = wording.byLeaf(heterogeneity);
  const axis = { title: 'Effect on held-out rows', format: effectFormat(result) };
  return section(
    'Who benefits?',
    lead(wording.gainSentence(result, heterogeneity)),
    h('p', {}, `${wording.heterogeneitySentence(heterogeneity)} ${wording.groupsSentence(heterogeneity)}`),
    chooser(
      'Effects',
      breakdowns.map(({ title }) => title),
      0,
      (at) => [
        effectBars(result, effectTitle(result, 'joint 95% interval'), breakdowns[at].groups),
        table(wording.breakdownTable(result, breakdowns[at])),
      ],
    ),
    leaves && [
      h('p', {}, wording.TREE_SENTENCE),
      chart(tree('A small tree of effects', branchesOf(result, heterogeneity.leaves, 0), axis)),
      table(wording.breakdownTable(result, leaves)),
    ],
    aside(wording.correctionSentence(heterogeneity)),
    spreadChart(result, spread),
  );
}

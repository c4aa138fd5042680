import type { AttributeInData } from '../../src/core/data-bias/data-bias';
import {
  baseRateTitle,
  dataBiasSentence,
  findingsByKind,
  groupsTable,
  labelFigure,
  labelGapsTable,
  labelText,
} from '../../src/features/data-bias/document';
import { percent } from '../../src/present/format';
import { pairName } from '../../src/features/proxies/document/proxies';
import { rateText } from '../../src/features/fairness/document/rates';
import { percentTick } from '../charts/axes';
import { bars, type Bar } from '../charts/bars';
import { chart } from '../charts/chart';
import { aside, lead, list, section } from '../ui/dom';
import { loading } from '../ui/loading';
import { foldedTable, table } from '../ui/table';
import { attributeChooser, largest, thinnedNote } from './fairness/parts';
import type { View } from './view';
import type { DataBiasResult } from '../../src/features/data-bias/contract';

const MOST_GROUPS = 20;

type Label = DataBiasResult['label'];

function representation(attribute: AttributeInData, label: Label) {
  const drawn = largest(attribute.groups, MOST_GROUPS);
  const rows = drawn.flatMap(({ group, share, expected, finding }): Bar[] => [
    { name: group, ...share, tone: finding ? 'warm' : 'cool', text: rateText(share) },
    ...(expected === undefined
      ? []
      : [{ name: 'in the population', value: expected, tone: 'muted' as const, text: percent(expected, 1) }]),
  ]);
  return section(
    'Representation',
    chart(bars('Share of the data', rows, percentTick)),
    thinnedNote(drawn, attribute.groups),
    table(groupsTable(attribute, label)),
    aside('To compare with a population, set "populationShares" in evenhand.json.'),
  );
}

function labels(attribute: AttributeInData, label: NonNullable<Label>) {
  const { columns, labelGaps } = attribute;
  const rates = largest(attribute.groups, MOST_GROUPS).map(({ group, baseRate }) => ({
    name: group,
    ...baseRate,
    text: labelText(baseRate, label),
  }));
  const gaps = labelGaps.flatMap((gap): Bar[] => [
    { name: pairName(columns, gap), ...gap.raw, text: labelText(gap.raw, label) },
    { name: 'among similar people', ...gap.adjusted, tone: 'warm', text: labelText(gap.adjusted, label) },
  ]);
  return section(
    'Labels',
    chart(bars(baseRateTitle(label), rates, labelFigure(label))),
    thinnedNote(rates, attribute.groups),
    foldedTable(groupsTable(attribute, label)),
    gaps.length > 0 && [
      chart(bars('Gap in labels, with 95% interval', gaps, labelFigure(label))),
      table(labelGapsTable(attribute, label)),
    ],
  );
}

const attributeDetails = (attribute: AttributeInData, label: Label) => [
  lead(dataBiasSentence(attribute)),
  findingsByKind(attribute, label).map(({ title, sentences, unsettled }) =>
    section(title, list('ul', sentences, 'checks'), aside(unsettled)),
  ),
  representation(attribute, label),
  label && labels(attribute, label),
];

export const dataBias: View = (view) =>
  loading(view.life, async (task) => {
    const { attributes, label, notes } = await view.call('dataBias', {}, task);
    return [
      attributeChooser(view, attributes, (attribute) => attributeDetails(attribute, label)),
      notes.map(aside),
    ];
  });

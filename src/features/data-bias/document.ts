import type { AttributeInData, DataFinding, GroupInData } from '../../core/data-bias/data-bias';
import type { LabelGap } from '../../core/data-bias/label-gaps';
import type { MeasurementGap } from '../../core/data-bias/measurement';
import type { Rate } from '../../core/stats/interval';
import { favourableOutcome } from '../../present/context';
import { capitalized, counted, figure, listed, percent, points, whole } from '../../present/format';
import { attributeName, byAttribute, groupName } from '../../present/groups';
import { pairName } from '../proxies/document/proxies';
import { rateText } from '../fairness/document/rates';
import {
  aside,
  bullets,
  folded,
  inText,
  lead,
  onPage,
  pageNotes,
  section,
  type Document,
  type TextTable,
} from '../../present/document';
import type { DataBiasResult } from './contract';
import { largest, type Bar, barChart, percentTick, thinnedNote } from '../../present/charts';
import { conditionText } from '../../present/conditions';

type Label = DataBiasResult['label'];

/** For each kind of bias, what data alone can't settle. */
const UNSETTLED: Record<DataFinding['kind'], string> = {
  sample: 'The data cannot show who never got into it, or whether those in it are typical of their group.',
  historical:
    'The data cannot show whether the gap is deserved, or the mark of past treatment. A model will learn it either way.',
  label:
    'The data cannot tell unfair labelling from a cause that was not recorded, and the columns held alike may themselves carry bias.',
  measurement: 'The data cannot show whether the groups differ, or only the way that they were measured.',
  aggregation:
    'One figure, or one model, for everyone may mislead. The data cannot show which comparison is the fair one.',
};

const isQuantity = (label: Label) => label?.positive === undefined;
const sizeOf = (difference: number, label: Label) =>
  isQuantity(label) ? figure(Math.abs(difference)) : points(difference);

/** A mean label, or a difference between two, as an axis shows it. */
const labelFigure = (label: Label): ((value: number) => string) => (isQuantity(label) ? figure : percent);

function labelText(rate: Rate, label: Label): string {
  if (rate.value === null) return `undefined: ${rate.reason}`;
  const shown = isQuantity(label) ? figure : (value: number) => percent(value, 1);
  return `${shown(rate.value)} (${shown(rate.low)} to ${shown(rate.high)})`;
}

const baseRateTitle = (label: NonNullable<Label>): string =>
  isQuantity(label)
    ? `Mean ${label.name}${label.adverse ? ', negated' : ''}`
    : `Share with ${favourableOutcome({ ...label, label: label.name })}`;

function sampleSentence(name: string, { n, share, expected, finding }: GroupInData): string {
  if (finding === 'thin')
    return `The data has only ${counted(n, 'person', 'people')} for ${name}, too few to learn from or to audit.`;
  return `The share of ${name} is ${percent(share.value, 1)} in the data, against ${percent(expected!, 1)} in the population.`;
}

function measurementSentence(
  name: (value: string) => string,
  { feature, what, higher, lower }: MeasurementGap,
): string {
  const [more, less] = [name(higher.group), name(lower.group)];
  return what === 'missing'
    ? `${feature} is missing for ${percent(higher.value)} of ${more}, against ${percent(lower.value)} of ${less}.`
    : `${feature} is more spread out for ${more} than for ${less}: ${figure(higher.value)} from the mean on average, against ${figure(lower.value)}.`;
}

function labelSentence(
  kind: DataFinding['kind'],
  name: (value: string) => string,
  gap: LabelGap,
  label: Label,
): string {
  const [lower, higher] = [name(gap.lower), name(gap.higher)];
  const favours = (size: number) =>
    `${size < 0 ? `${lower} over ${higher}` : `${higher} over ${lower}`} by ${sizeOf(size, label)}`;
  if (kind === 'historical') return `The labels favour ${favours(gap.raw.value)}.`;
  if (kind === 'label')
    return `Among otherwise similar people, the labels favour ${favours(gap.adjusted.value!)}.`;
  if (!gap.opposed)
    return `The labels favour ${higher} overall, but ${lower} among similar people (Simpson's paradox).`;
  const { along, against } = gap.opposed;
  return `Among similar people, the labels favour ${favours(along.gap)} where ${conditionText(along.condition)}, but ${favours(against.gap)} where ${conditionText(against.condition)}.`;
}

/** An attribute's findings as sentences, under the kind of bias that they suggest. */
function findingsByKind({ columns, findings }: AttributeInData, label: Label) {
  const name = (value: string) => groupName(columns, [value]);
  const sentence = (finding: DataFinding) => {
    if (finding.kind === 'sample') return sampleSentence(name(finding.group.group), finding.group);
    if (finding.kind === 'measurement') return measurementSentence(name, finding.gap);
    return labelSentence(finding.kind, name, finding.gap, label);
  };
  return [...new Set(findings.map(({ kind }) => kind))].map((kind) => ({
    title: `Suggests ${kind} bias`,
    sentences: findings.filter((finding) => finding.kind === kind).map(sentence),
    unsettled: UNSETTLED[kind],
  }));
}

function dataBiasSentence({ columns, findings, groups }: AttributeInData): string {
  const kinds = [...new Set(findings.map(({ kind }) => kind))];
  const found =
    kinds.length > 0
      ? `For ${attributeName(columns)}, the data suggests ${listed(kinds)} bias.`
      : `For ${attributeName(columns)}, no sign of bias stands out from chance, which does not show that there is none.`;
  return groups.some(({ expected }) => expected !== undefined)
    ? found
    : `${found} No population shares were given, so representation is not judged.`;
}

const groupsTable = ({ columns, groups }: AttributeInData, label: Label): TextTable => ({
  head: [
    capitalized(attributeName(columns)),
    'People',
    'Share of data',
    'Of population',
    ...(label ? [baseRateTitle(label)] : []),
  ],
  rows: groups.map(({ group, n, share, expected, baseRate }) => [
    group,
    whole(n),
    rateText(share),
    expected === undefined ? '–' : percent(expected, 1),
    ...(label ? [labelText(baseRate, label)] : []),
  ]),
});

const labelGapsTable = ({ columns, labelGaps }: AttributeInData, label: Label): TextTable => ({
  head: ['Groups', 'Lead of the second', 'Among similar people'],
  rows: labelGaps.map((gap) => [
    pairName(columns, gap),
    labelText(gap.raw, label),
    labelText(gap.adjusted, label),
  ]),
});

const MOST_GROUPS = 20;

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
    barChart('Share of the data', rows, percentTick),
    thinnedNote(drawn, attribute.groups),
    groupsTable(attribute, label),
    onPage(aside('To compare with a population, set "populationShares" in evenhand.json.')),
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
    barChart(baseRateTitle(label), rates, labelFigure(label)),
    thinnedNote(rates, attribute.groups),
    onPage(folded(groupsTable(attribute, label))),
    gaps.length > 0 && [
      barChart('Gap in labels, with 95% interval', gaps, labelFigure(label)),
      labelGapsTable(attribute, label),
    ],
  );
}

export const dataBiasDocument = ({ attributes, label, notes }: DataBiasResult): Document => [
  byAttribute(attributes, (attribute) => [
    lead(dataBiasSentence(attribute)),
    findingsByKind(attribute, label).map(({ title, sentences, unsettled }) =>
      section(title, inText(`${title}:`), bullets(sentences), aside(unsettled)),
    ),
    representation(attribute, label),
    label && labels(attribute, label),
  ]),
  pageNotes(notes),
];

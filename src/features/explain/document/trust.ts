import type { LocalMethod, Trust } from '../contract/one-row';
import { SCALE_NAMES } from './attributions';
import { figure, listed, percent, signed } from '../../../present/format';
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
import { lineChart } from '../../../present/charts';

export const METHOD_NAMES: Record<LocalMethod, string> = {
  shap: 'SHAP',
  lime: 'LIME',
  path: 'Decision path',
};
const inSentence = (method: LocalMethod) => (method === 'path' ? 'the decision path' : METHOD_NAMES[method]);

type Method = Trust['methods'][number];
const reasonsText = ({ features }: Trust, reasons: Method['reasons']) =>
  listed(reasons.map(({ input, raises }) => `${features[input]} (${raises ? 'raises' : 'lowers'})`)) ||
  'nothing';

export function agreementSentence(trust: Trust): string {
  const { row, methods, pairs } = trust;
  const worst = pairs.reduce((least, pair) => (pair.agreement < least.agreement ? pair : least));
  if (worst.agreement === 1) {
    const names = listed(methods.map(({ method }) => inSentence(method)));
    return `${names} agree on row ${row}'s top reasons: ${reasonsText(trust, methods[0].reasons)}.`;
  }
  const [first, second] = methods.filter(({ method }) => worst.methods.includes(method));
  const onlyIn = (own: Method, other: Method) => {
    const extra = own.reasons.filter(
      ({ input, raises }) =>
        !other.reasons.some((reason) => reason.input === input && reason.raises === raises),
    );
    return extra.length > 0 ? [`only ${inSentence(own.method)} names ${reasonsText(trust, extra)}`] : [];
  };
  return `The methods ${worst.agreement > 0.5 ? 'partly ' : ''}disagree about row ${row}'s top reasons. Of ${listed(worst.methods.map(inSentence))}, ${[...onlyIn(first, second), ...onlyIn(second, first)].join(', and ')}.`;
}

function faithfulnessSentence({ methods }: Trust): string {
  const useful = methods.filter(({ deletionGain, insertionGain }) => deletionGain > 0 && insertionGain > 0);
  const names = (some: readonly Method[]) => listed(some.map(({ method }) => inSentence(method)));
  if (useful.length === 0) return 'No method orders the columns better than chance.';
  const others = methods.filter((method) => !useful.includes(method));
  return `Columns taken in the order of ${names(useful)} move the score faster than in a random order${others.length > 0 ? `; in that of ${names(others)}, they do not` : ''}.`;
}

const topReasonsTable = (trust: Trust): TextTable => ({
  head: ['Method', 'Top reasons'],
  rows: trust.methods.map(({ method, reasons }) => [METHOD_NAMES[method], reasonsText(trust, reasons)]),
});

const gainsTable = ({ scale, methods }: Trust): TextTable => ({
  head: ['Method', `Deletion gain (${SCALE_NAMES[scale]})`, 'Insertion gain'],
  rows: methods.map(({ method, deletionGain, insertionGain }) => [
    METHOD_NAMES[method],
    signed(deletionGain),
    signed(insertionGain),
  ]),
});

const curvesTable = ({ steps, methods, random }: Trust, curve: 'deletion' | 'insertion'): TextTable => ({
  head: ['Columns', ...methods.map(({ method }) => METHOD_NAMES[method]), 'Random order'],
  rows: steps.map((count, at) => [
    String(count),
    ...[...methods, random].map((each) => figure(each[curve][at])),
  ]),
});

const meanOf = (values: readonly number[]) => values.reduce((sum, value) => sum + value) / values.length;

function stabilitySentence({ stability }: Trust): string {
  const { method, across, agreements } = stability.reduce((least, check) =>
    meanOf(check.agreements) < meanOf(least.agreements) ? check : least,
  );
  return meanOf(agreements) === 1
    ? 'The top reasons stay the same in every check of stability.'
    : `The least stable is ${inSentence(method)} across ${across}, where ${percent(meanOf(agreements))} of its top reasons stay.`;
}

const stabilityTable = ({ stability }: Trust): TextTable => ({
  head: ['Method', 'Across', 'Kept', 'Least', 'Tried'],
  rows: stability.map(({ method, across, tried, agreements }) => [
    METHOD_NAMES[method],
    across,
    percent(meanOf(agreements)),
    percent(Math.min(...agreements)),
    `${across === 'near neighbours' ? 'rows ' : ''}${tried.map(across === 'kernel widths' ? figure : String).join(', ')}`,
  ]),
});

const CURVES = [
  { curve: 'deletion', title: 'Deletion', axis: 'Columns replaced by other rows’ values' },
  { curve: 'insertion', title: 'Insertion', axis: 'Columns given this row’s values' },
] as const;

function curveChart(trust: Trust, { curve, title, axis }: (typeof CURVES)[number]) {
  const points = (scores: readonly number[]) => scores.map((y, at) => ({ x: trust.steps[at], y }));
  const series = [
    ...trust.methods.map((each) => ({ name: METHOD_NAMES[each.method], points: points(each[curve]) })),
    { name: 'Random order', points: points(trust.random[curve]), style: 'guide' as const },
  ];
  const y = { title: `${trust.target} (${SCALE_NAMES[trust.scale]})`, format: figure };
  return [
    lineChart(`${title} curves`, series, { title: axis, format: figure, max: trust.steps.at(-1) }, y),
    aside('The grey line is a random order. The sooner a curve leaves it, the more faithful the method.'),
    folded(curvesTable(trust, curve)),
  ];
}

export const trustDocument = (trust: Trust): Document => [
  lead(agreementSentence(trust)),
  topReasonsTable(trust),
  section(
    'Faithfulness',
    faithfulnessSentence(trust),
    gainsTable(trust),
    onPage(
      choice(
        'Curve',
        CURVES.map(({ title }) => title),
        (at) => curveChart(trust, CURVES[at]),
      ),
    ),
  ),
  section('Stability', stabilitySentence(trust), stabilityTable(trust)),
];

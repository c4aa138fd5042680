import type { CellValue } from '../../../protocol/audit';
import type { Counterfactuals, Judged, Outcome, WhatIf } from '../contract/one-row';
import { methodSentence, reasonsTable, subjectOf } from './attributions';
import { cellText, figure, listed, percent } from '../../../present/format';
import { aside, folded, lead, onPage, type Document, type TextTable } from '../../../present/document';
import { barChart } from '../../../present/charts';
import { shapWaterfall } from './shap';

type Changes = readonly { column: string; from: CellValue; to: CellValue }[];

const changesText = (changes: Changes) =>
  listed(changes.map(({ column, from, to }) => `${column} from ${cellText(from)} to ${cellText(to)}`));

export const scoreText = ({ isChance }: Judged, score: number): string =>
  isChance ? percent(score, 1) : figure(score);

const scoreTitle = ({ isChance, target }: Judged): string =>
  `${isChance ? 'Chance of' : 'Score for'} ${target}`;

const decisionName = ({ decisions }: Judged, positive: Outcome['positive']) => decisions[Number(positive)];

function counterfactualSentence(result: Counterfactuals): string {
  const { row, original, counterfactuals } = result;
  const turn = `the decision on row ${row} from ${decisionName(result, original.positive)} to ${decisionName(result, !original.positive)}`;
  return counterfactuals.length === 0
    ? `No allowed change was found that turns ${turn}.`
    : `Changing ${changesText(counterfactuals[0].changes)} turns ${turn}.`;
}

export const optionName = (at: number): string => `Option ${at + 1}`;

const counterfactualTable = (result: Counterfactuals): TextTable => ({
  head: ['', scoreTitle(result), 'Change'],
  rows: [
    ['As it is', scoreText(result, result.original.score), ''],
    ...result.counterfactuals.map(({ changes, score, unusual }, at) => [
      optionName(at),
      scoreText(result, score),
      `${changesText(changes)}${unusual ? ' (unlike the rows in the data)' : ''}`,
    ]),
  ],
});

function counterfactualMethodSentence(result: Counterfactuals): string {
  const held = result.held.length > 0 ? ` Held fixed: ${listed(result.held)}.` : '';
  return `Each option uses values from the data and was checked on ${subjectOf(result).toLowerCase()}. It shows what the model would do, not what would happen to the person.${held}`;
}

function whatIfSentence(result: WhatIf): string {
  const { row, original, edited, fields } = result;
  const changes = fields.filter(({ from, to }) => from !== to);
  const [before, after] = [original, edited].map(({ score }) => scoreText(result, score));
  const subject = `${result.preview ? "the stand-in model's" : 'the'} ${result.isChance ? 'chance of' : 'score for'} ${result.target}`;
  const decision = (verb: string) =>
    edited.positive === null ? '' : `, and the decision ${verb} ${decisionName(result, edited.positive)}`;
  if (changes.length === 0) return `For row ${row} as it is, ${subject} is ${before}${decision('is')}.`;
  const move =
    before === after ? `leaves ${subject} at ${after}` : `moves ${subject} from ${before} to ${after}`;
  return `Changing ${changesText(changes)} ${move}${decision(edited.positive === original.positive ? 'stays' : 'turns to')}.`;
}

export const whatIfDocument = (result: WhatIf) => [
  lead(whatIfSentence(result)),
  shapWaterfall(result.explanation, 'With these values'),
  folded(reasonsTable(result.explanation, 0)),
  aside(methodSentence(result.explanation)),
];

export function counterfactualsDocument(result: Counterfactuals): Document {
  const format = (score: number) => scoreText(result, score);
  const scores = [
    { name: 'As it is', value: result.original.score, tone: 'muted' as const },
    ...result.counterfactuals.map(({ score }, at) => ({ name: optionName(at), value: score })),
  ].map((bar) => ({ ...bar, text: format(bar.value) }));
  return [
    lead(counterfactualSentence(result)),
    counterfactualTable(result),
    scores.length > 1 && barChart(scoreTitle(result), scores, format),
    aside(counterfactualMethodSentence(result)),
    onPage(
      aside(
        'To limit the changes, list columns under "immutable", "increaseOnly" or "decreaseOnly" in evenhand.json.',
      ),
    ),
  ];
}

import type { Mitigations, Option } from '../contract';
import { outcomeWords, positiveOutcome } from '../../../present/context';
import { criterionName } from '../../fairness/document/sentences';
import { capitalized, listed, percent, ratio, whole } from '../../../present/format';
import { attributeName, groupName } from '../../../present/groups';
import type { TextTable } from '../../../present/document';
import { changesText, cutoffSentence } from './changes';
import { gapText, shareText, thresholdText } from './options';
import { measureName } from '../../fairness/document/rates';

export const BY_GROUP =
  "This needs each person's group at the moment of decision, which can be unlawful: in US employment testing, cut-offs that differ by race, colour, religion, sex or national origin are prohibited. Take legal advice.";

const isByGroup = ({ remedy }: Option): boolean =>
  remedy.kind === 'thresholds' ||
  (remedy.kind === 'retrain' && remedy.changes.some(({ kind }) => kind === 'decorrelate'));

/** Where cases are rare, accuracy rises as fewer are sought, and the gap shrinks with them. */
function fewerPositives({ context }: Mitigations, { before, after }: Option): string | false {
  const [was, is] = [before, after].map(({ selected }) => (context.adverse ? 1 - selected : selected));
  return (
    is < was / 2 &&
    `Those given ${positiveOutcome(context)} fall from ${percent(was)} to ${percent(is)} of people. If the model was tuned to find rare cases, it now misses many.`
  );
}

export function optionWarnings(result: Mitigations, option: Option): string[] {
  const { columns, groups } = result;
  const losers = option.levelledDown.map((group) => groupName(columns, groups[group].values));
  return [
    losers.length > 0 &&
      `The gap closes only by making ${listed(losers)} worse off: no group clearly gains favourable decisions.`,
    fewerPositives(result, option),
    option.allAlike &&
      'Nearly everyone gets the same decision, which meets any criterion and decides nothing.',
    isByGroup(option) && `${BY_GROUP} A group that was not seen is an error, never a rejection.`,
    option.needsGroup &&
      !isByGroup(option) &&
      `The model still takes ${attributeName(columns)} as an input, which can be unlawful.`,
    option.harmed.length > 0 && `The gap for ${listed(option.harmed)} clearly widens.`,
    option.randomised &&
      'Decisions are drawn by lot, so two people with the same data can be treated differently.',
  ].filter((warning) => warning !== false);
}

/** What the option does, where its name does not say. */
export function remedySentence({ columns, groups, context }: Mitigations, { remedy }: Option): string {
  const from = `The lowest score that gives ${positiveOutcome(context)}`;
  if (remedy.kind === 'retrain')
    return `To retrain: ${changesText(remedy.changes)}.${remedy.cutoff === undefined ? '' : ` ${cutoffSentence(context, remedy.cutoff)}`}`;
  if (remedy.kind === 'threshold') return `${from}: ${thresholdText(remedy.threshold)}.`;
  const rules = remedy.groups.flatMap((mixed, group) => {
    const texts = mixed.map(
      ({ threshold, share }) =>
        `${thresholdText(threshold)}${mixed.length > 1 ? ` (${percent(share)})` : ''}`,
    );
    return mixed.length > 0 ? [`${groupName(columns, groups[group].values)} ${texts.join(' or ')}`] : [];
  });
  return `${from}: ${rules.join('; ')}.`;
}

const change = (before: string, after: string) => (before === after ? before : `${before} → ${after}`);

export function groupEffectsTable(
  { columns, groups, context }: Mitigations,
  { before, after, moves }: Option,
): TextTable {
  const hasProbabilities = after.groups.some(({ calibrationError }) => calibrationError !== null);
  const figures = (['favourable', 'accuracy', 'precision', 'calibrationError'] as const).slice(
    0,
    hasProbabilities ? 4 : 3,
  );
  return {
    head: [
      'Group',
      'People',
      'Gain',
      'Lose',
      measureName('selectionRate', outcomeWords(context)),
      'Accuracy',
      'Precision',
      ...(hasProbabilities ? ['Calibration error'] : []),
    ],
    rows: groups.flatMap(({ values, n }, group) => {
      const counts = [n, moves[group].gained, moves[group].lost].map(whole);
      const changes = figures.map((name) =>
        change(shareText(before.groups[group][name]), shareText(after.groups[group][name])),
      );
      return n > 0 ? [[groupName(columns, values), ...counts, ...changes]] : [];
    }),
  };
}

export function otherGapsTable({ before, after }: Option): TextTable {
  const ratioText = (value: number | null) => (value === null ? 'undefined' : ratio(value));
  return {
    head: ['Criterion', 'Attribute', 'Gap, points', 'Ratio', 'Verdict'],
    rows: after.gaps.map((now, at) => {
      const was = before.gaps[at];
      return [
        capitalized(criterionName(now.criterion)),
        attributeName(now.columns),
        change(gapText(was.difference), gapText(now.difference)),
        change(ratioText(was.ratio), ratioText(now.ratio)),
        change(was.verdict, now.verdict),
      ];
    }),
  };
}

import { groupedBy } from '../../../core/maps';
import { EVERYONE, NOBODY, STAGES, type Method, type Stage } from '../../../core/mitigate/methods';
import type { Interval } from '../../../core/stats/interval';
import type { Measured, Mitigations, Option } from '../contract';
import { contextSentence } from '../../../present/context';
import { criterionName } from '../../fairness/document/sentences';
import { figure, listed, percent, points, whole } from '../../../present/format';
import { attributeName } from '../../../present/groups';
import type { TextTable } from '../../../present/document';

export const METHOD_TITLES: Record<Method, string> = {
  reweigh: 'Reweighing',
  oversample: 'Over-sampling',
  undersample: 'Under-sampling',
  decorrelate: 'Correlation removal',
  'drop-proxies': 'Dropping proxies',
  'grid-search': 'Grid search',
  reductions: 'Exponentiated gradient',
  'single-threshold': 'One threshold',
  thresholds: 'Thresholds by group',
};

export const STAGE_TITLES: Record<Stage, string> = {
  before: 'Before training (stand-in)',
  during: 'In training (stand-in)',
  after: 'After training',
};

export const MODEL_TITLE = 'As it is';
export const STAND_IN_TITLE = 'Stand-in, unmitigated';

export function optionName({ options }: Mitigations, { id, method, randomised }: Option): string {
  const isOneOfSeveral = options.filter((other) => other.method === method).length > 1;
  const number = isOneOfSeveral ? ` ${id.slice(method.length + 1)}` : '';
  return `${METHOD_TITLES[method]}${number}${randomised ? ', randomised' : ''}`;
}

export const thresholdText = (threshold: number): string =>
  threshold === NOBODY ? 'nobody' : threshold === EVERYONE ? 'everyone' : figure(threshold);

export const shareText = (share: number | null): string => (share === null ? 'undefined' : percent(share, 1));
export const gapText = (gap: number | null): string => (gap === null ? 'undefined' : (100 * gap).toFixed(1));
const within = (interval: Interval | undefined) =>
  interval ? ` (${gapText(interval.low)}–${gapText(interval.high)})` : '';

/** Of the methods' own suggestions, the one that gives up least accuracy for the gap that it closes among the largest groups. */
export function leadingOption({ options }: Mitigations): Option | undefined {
  const worth = ({ before, after, allAlike }: Option) =>
    after.accuracy - before.accuracy - ((after.largest ?? after).difference ?? 1) - Number(allAlike);
  return options.filter(({ suggested }) => suggested).sort((a, b) => worth(b) - worth(a))[0];
}

/** By this much, small groups must widen a gap for that of the largest to be worth telling. */
const NOTABLE = 0.03;

const isSetBySmallGroups = ({ difference, largest }: Measured) =>
  largest !== undefined && (difference ?? 0) - (largest.difference ?? 1) >= NOTABLE;

export function optionSentence(result: Mitigations, option: Option): string {
  const { before, after, method } = option;
  const gap =
    before.difference === null || after.difference === null
      ? `leaves the ${criterionName(result.criterion)} gap undefined (${after.reason ?? before.reason})`
      : `takes the ${criterionName(result.criterion)} gap for ${attributeName(result.columns)} from ${gapText(before.difference)} to ${gapText(after.difference)} points`;
  const ofLargest = isSetBySmallGroups(after)
    ? ` Small groups set that gap: among the ${after.largest!.groups} largest, it goes from ${gapText(before.largest!.difference)} to ${gapText(after.largest!.difference)} points.`
    : '';
  const subject = STAGES[method] === 'after' ? '' : ' on a stand-in model';
  return `${optionName(result, option)}${subject} ${gap}, and accuracy from ${shareText(before.accuracy)} to ${shareText(after.accuracy)}.${ofLargest}`;
}

export function mitigationHeadline(result: Mitigations): string {
  const { model, criterion, columns, options } = result;
  const subject = `The ${criterionName(criterion)} gap for ${attributeName(columns)}`;
  if (model.difference === null) return `${subject} is undefined: ${model.reason}.`;
  const narrower = options.filter(
    ({ before, after }) => (after.differenceInterval?.high ?? 1) < (before.difference ?? 0),
  );
  return `${subject} is ${points(model.difference)}, at ${shareText(model.accuracy)} accuracy. Options that clearly narrow it: ${narrower.length} of ${options.length} tried.`;
}

/** The two baselines come first, then `options`. `nameOf` says how to call an option. */
export function optionsTable(
  result: Mitigations,
  nameOf = (option: Option) => optionName(result, option),
): TextTable {
  const { model, standIn, options } = result;
  const row = (name: string, stage: string, measured: Measured, remarks: (string | false)[]) => [
    name,
    stage,
    `${gapText(measured.difference)}${within(measured.differenceInterval)}`,
    `${gapText(measured.accuracy)}${within(measured.accuracyInterval)}`,
    [
      ...remarks,
      isSetBySmallGroups(measured) &&
        `${gapText(measured.largest!.difference)} among the ${measured.largest!.groups} largest groups`,
    ]
      .filter(Boolean)
      .join(', '),
  ];
  return {
    head: ['Option', 'When', 'Gap, points', 'Accuracy, %', 'Remarks'],
    rows: [
      row(MODEL_TITLE, '', model, [model.onFront && 'on the front']),
      ...(standIn ? [row(STAND_IN_TITLE, '', standIn, [standIn.onFront && 'on the front'])] : []),
      ...options.map((option) =>
        row(nameOf(option), STAGE_TITLES[STAGES[option.method]], option.after, [
          option.onFront && 'on the front',
          option.levelledDown.length > 0 && 'levels down',
          option.allAlike && 'one decision for all',
        ]),
      ),
    ],
  };
}

export function mitigationCaveats({
  context,
  groups,
  standIn,
  skipped,
  options,
  thresholdsFittedOn,
}: Mitigations): string[] {
  const fittedOn =
    thresholdsFittedOn === 'training-rows'
      ? 'the training rows'
      : 'one half of the audited rows, and everything is measured on the other';
  return [
    contextSentence(context, whole(groups.reduce((sum, { n }) => sum + n, 0))),
    `${options.some(({ method }) => STAGES[method] === 'after') ? `Thresholds are fitted on ${fittedOn}. ` : ''}Intervals are 95%. The best of many options looks a little better than it will be.`,
    ...(standIn
      ? [
          `Options before and in training retrain a stand-in (${standIn.description.toLowerCase()}), not your model. Retrain yours to confirm.`,
        ]
      : []),
    ...[...groupedBy(skipped, ({ reason }) => reason)].map(
      ([reason, alike]) =>
        `Not tried: ${listed(alike.map(({ method }) => METHOD_TITLES[method].toLowerCase()))}. ${reason}`,
    ),
  ];
}

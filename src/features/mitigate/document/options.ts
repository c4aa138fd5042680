import { groupedBy } from '../../../core/maps';
import { EVERYONE, NOBODY, STAGES, type Method, type Stage } from '../../../core/mitigate/methods';
import { narrows } from '../../../core/mitigate/gap-change';
import type { Usefulness } from '../../../core/mitigate/utility';
import { howToAllowPython } from '../../../core/settings';
import type { Interval } from '../../../core/stats/interval';
import type { Measured, Mitigations, Option } from '../contract';
import { contextSentence } from '../../../present/context';
import { criterionName } from '../../fairness/document/sentences';
import { capitalized, figure, listed, percent, points, whole } from '../../../present/format';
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
  search: 'Search',
  'single-threshold': 'One threshold',
  thresholds: 'Thresholds by group',
};

export const STAGE_TITLES: Record<Stage, string> = {
  before: 'Before training',
  during: 'In training',
  after: 'After training',
};

export const MODEL_TITLE = 'As it is';

const METRIC_NAMES: Partial<Record<Usefulness, string>> = {
  auc: 'AUC',
  f1: 'F1',
  'balanced-accuracy': 'balanced accuracy',
};

export const metricName = (metric: Usefulness): string =>
  typeof metric === 'number' ? 'cost-weighted accuracy' : (METRIC_NAMES[metric] ?? metric);

export function optionName({ options }: Mitigations, { id, method, randomised }: Option): string {
  const isOneOfSeveral = options.filter((other) => other.method === method).length > 1;
  const number = isOneOfSeveral ? ` ${id.slice(method.length + 1)}` : '';
  return `${method === 'search' ? 'Finalist' : METHOD_TITLES[method]}${number}${randomised ? ', randomised' : ''}`;
}

export const thresholdText = (threshold: number): string =>
  threshold === NOBODY ? 'nobody' : threshold === EVERYONE ? 'everyone' : figure(threshold);

export const shareText = (share: number | null): string => (share === null ? 'undefined' : percent(share, 1));
export const gapText = (gap: number | null): string => (gap === null ? 'undefined' : (100 * gap).toFixed(1));
const within = (interval: Interval | undefined) =>
  interval ? ` (${gapText(interval.low)}–${gapText(interval.high)})` : '';

/**
 * What a search recommends or else, of the methods' own suggestions, the best trade of utility for gap: among those
 * that clearly narrow it and need no group at decision time, where there are any.
 */
export function leadingOption({ options }: Mitigations): Option | undefined {
  const worth = ({ after, allAlike, change, needsGroup, method, harmed }: Option) =>
    (narrows(change)
      ? 4 + 2 * Number(method === 'search') + Number(!needsGroup) + Number(harmed.length === 0) / 2
      : 0) +
    after.utility / 2 -
    ((after.largest ?? after).difference ?? 1) -
    8 * Number(allAlike);
  return options.filter(({ suggested }) => suggested).sort((a, b) => worth(b) - worth(a))[0];
}

export function unfaithfulSentence(
  model: Measured,
  refit: Omit<NonNullable<Mitigations['standIn']>, 'onFront'>,
  metric: Usefulness,
): string {
  const figures = ({ largest, difference, utility }: Measured) =>
    `a gap of ${gapText(largest ? largest.difference : difference)} points and ${metricName(metric)} of ${shareText(utility)}`;
  const wayOut = refit.isOwn ? '' : ` To refit your own estimator, ${howToAllowPython()}.`;
  return `Unchanged, ${refit.isOwn ? 'a refit' : 'a stand-in'} (${refit.description}) has ${figures(refit)}, where the model has ${figures(model)}. So it can promise nothing.${wayOut}`;
}

/** By this much, small groups must widen a gap for that of the largest to be worth telling. */
const NOTABLE = 0.03;

const isSetBySmallGroups = ({ difference, largest }: Measured) =>
  largest !== undefined && (difference ?? 0) - (largest.difference ?? 1) >= NOTABLE;

export const isOnStandIn = ({ standIn }: Mitigations, { remedy }: Option): boolean =>
  remedy.kind === 'retrain' && !standIn?.isOwn;

export function optionSentence(result: Mitigations, option: Option): string {
  const { before, after, change } = option;
  const gap =
    before.difference === null || after.difference === null
      ? `leaves the ${criterionName(result.criterion)} gap undefined (${after.reason ?? before.reason})`
      : `takes the ${criterionName(result.criterion)} gap for ${attributeName(result.columns)} from ${gapText(before.difference)} to ${gapText(after.difference)} points`;
  const ofLargest = isSetBySmallGroups(after)
    ? ` Small groups set that gap: among the ${after.largest!.groups} largest, it goes from ${gapText(before.largest!.difference)} to ${gapText(after.largest!.difference)} points.`
    : '';
  const subject = isOnStandIn(result, option) ? ', on a stand-in,' : '';
  const volume = `${shareText(after.selected)} are favoured${Math.abs(after.selected - before.selected) < 0.001 ? ', as now' : `, against ${shareText(before.selected)} now`}`;
  const chance = narrows(change) || !change || change.value >= 0 ? '' : ' The narrowing may be chance.';
  return `${optionName(result, option)}${subject} ${gap}, and ${metricName(result.metric)} from ${shareText(before.utility)} to ${shareText(after.utility)}; ${volume}.${ofLargest}${chance}`;
}

export function mitigationHeadline(result: Mitigations): string {
  const { model, criterion, columns, options } = result;
  const subject = `The ${criterionName(criterion)} gap for ${attributeName(columns)}`;
  if (model.difference === null) return `${subject} is undefined: ${model.reason}.`;
  const narrower = options.filter(({ change }) => narrows(change));
  return `${subject} is ${points(model.difference)}, with ${shareText(model.selected)} favoured and ${metricName(result.metric)} of ${shareText(model.utility)}. Options that clearly narrow it: ${narrower.length} of ${options.length} tried.`;
}

/** The model comes first, then `options`. `nameOf` says how to call an option. */
export function optionsTable(
  result: Mitigations,
  nameOf = (option: Option) => optionName(result, option),
): TextTable {
  const { model, options } = result;
  const row = (name: string, measured: Measured, remarks: (string | false)[]) => [
    name,

    `${gapText(measured.difference)}${within(measured.differenceInterval)}`,
    `${gapText(measured.utility)}${within(measured.utilityInterval)}`,
    gapText(measured.selected),
    [
      ...remarks,
      isSetBySmallGroups(measured) &&
        `${gapText(measured.largest!.difference)} among the ${measured.largest!.groups} largest groups`,
    ]
      .filter(Boolean)
      .join(', '),
  ];
  return {
    head: ['Option', 'Gap, points', `${capitalized(metricName(result.metric))}, %`, 'Favoured, %', 'Remarks'],
    rows: [
      row(MODEL_TITLE, model, [model.onFront && 'on the front']),
      ...options.map((option) =>
        row(nameOf(option), option.after, [
          narrows(option.change) && 'narrows',
          option.needsGroup && 'needs the group',
          option.harmed.length > 0 && `harms ${listed(option.harmed)}`,
          option.onFront && 'on the front',
          option.levelledDown.length > 0 && 'levels down',
          option.allAlike && 'one decision for all',
        ]),
      ),
    ],
  };
}

export const notTried = ({ skipped }: Pick<Mitigations, 'skipped'>): string[] =>
  [...groupedBy(skipped, ({ reason }) => reason)].map(
    ([reason, alike]) =>
      `Not tried: ${listed(alike.map(({ method }) => METHOD_TITLES[method].toLowerCase()))}. ${reason}`,
  );

export function mitigationCaveats({
  context,
  groups,
  standIn,
  skipped,
  options,
  thresholdsFittedOn,
  metric,
  isScriptsMetric,
  keepsVolume,
}: Mitigations): string[] {
  const fittedOn = {
    'training-rows': 'the training rows',
    'each-half': 'the audited rows, and each half of those is measured with thresholds from the other',
    'other-half': 'one half of the audited rows, and everything is measured on the other',
  }[thresholdsFittedOn];
  return [
    contextSentence(context, whole(groups.reduce((sum, { n }) => sum + n, 0))),
    `${options.some(({ method }) => STAGES[method] === 'after') ? `Thresholds are fitted on ${fittedOn}. ` : ''}Intervals are 95%. The best of many options looks a little better than it will be.`,
    `Options ${keepsVolume ? 'select as many people as today, and ' : ''}are judged by ${metricName(metric)}${isScriptsMetric ? ', as in your script' : ''}.`,
    ...(standIn?.isFaithful
      ? [
          `Retraining is of ${standIn.isOwn ? 'your own' : 'a stand-in for your'} model (${standIn.description}), which unchanged has a gap of ${gapText(standIn.difference)} points.`,
        ]
      : []),
    ...notTried({ skipped }),
  ];
}

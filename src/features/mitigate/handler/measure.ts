import { auditEveryCriterion, auditFairness } from '../../../core/fairness/audit';
import type { Check } from '../../../core/fairness/check';
import { confusionByGroup, withClassesSwapped } from '../../../core/fairness/confusion';
import type { Grouping } from '../../../core/fairness/groups';
import { shareOf } from '../../../core/fairness/metrics';
import type { Job } from '../../../core/job';
import { CRITERIA } from '../../../core/fairness/criteria';
import { calibrationErrors, levelledDown, movesByGroup } from '../../../core/mitigate/effects';
import { clearlyWidens, gapChange } from '../../../core/mitigate/gap-change';
import type { Method, Remedy } from '../../../core/mitigate/methods';
import { isAllAlike, Parity } from '../../../core/mitigate/parity';
import { utilityOf, type Outcome } from '../../../core/mitigate/utility';
import { volumeOf } from '../../../core/mitigate/volume';
import { pick } from '../../../core/stats/indices';
import type { GapOutcome, Measured, Option } from '../contract';
import { auditOptions } from '../../fairness/handler/audit';
import { groupInputs, type Part, type Setting } from './setting';
import type { Scored } from './split';
import type { Trial } from './trial';

/** The same criterion for each other protected column. */
export const otherParities = ({ attributes, grouping, criterion, decided }: Setting, part: Part) =>
  attributes
    .filter((each) => each !== grouping)
    .map(({ columns, codes, values }) => {
      const cohort = { ...part, groups: pick(codes, part.places), groupCount: values.length };
      return { columns, parity: new Parity(cohort, criterion, decided.context.adverse) };
    });

const isRandomised = (remedy: Remedy) =>
  remedy.kind === 'retrain'
    ? remedy.changes.some((change) => change.kind === 'costs' && change.models.length > 1)
    : remedy.kind === 'thresholds' && remedy.groups.some(({ length }) => length > 1);

function needsGroup(setting: Setting, remedy: Remedy): boolean {
  const changes = remedy.kind === 'retrain' ? remedy.changes : [];
  const dropped = changes.flatMap((change) => (change.kind === 'drop' ? change.columns : []));
  const isAdjusted = remedy.kind === 'thresholds' || changes.some(({ kind }) => kind === 'decorrelate');
  return isAdjusted || groupInputs(setting).some((name) => !dropped.includes(name));
}

/** Sets a trial against the real model's decisions about the same people. */
export function optionMaker(
  setting: Setting,
  measuring: Scored,
  before: Measured,
  measure: (outcome: Outcome) => Promise<Measured>,
) {
  const { adverse } = setting.decided.context;
  const [parity, others] = [
    new Parity(measuring, setting.criterion, adverse),
    otherParities(setting, measuring),
  ];
  return async ({ remedy, outcome }: Trial, method: Method, number: number): Promise<Option> => {
    const after = await measure(outcome);
    const [change, moves] = [
      gapChange(parity, measuring.decided, outcome.decided),
      movesByGroup(measuring, measuring.decided, outcome.decided, adverse),
    ];
    return {
      id: `${method}-${number}`,
      method,
      remedy,
      randomised: isRandomised(remedy),
      needsGroup: needsGroup(setting, remedy),
      suggested: number === 1,
      before,
      after,
      change,
      harmed: others
        .filter((other) => clearlyWidens(other.parity, measuring.decided, outcome.decided))
        .map(({ columns }) => columns[0]),
      moves,
      levelledDown: (change?.value ?? 0) < 0 ? levelledDown(moves) : [],
      allAlike: isAllAlike(after.selected),
    };
  };
}

/** Measures decisions as the audit does, so that a gap here means what it means there. */
export async function measurer(
  { audit, criterion, grouping, attributes, usefulness }: Setting,
  measuring: Part,
) {
  const options = await auditOptions(audit);
  const { places, truth, people, weights } = measuring;
  const measured = (each: Grouping) => ({ ...each, codes: places.map((place) => each.codes[place]) });
  const own = measured(grouping);
  const others = attributes.filter((each) => each !== grouping).map(measured);
  const [judge, chosen] = CRITERIA[criterion].isStandard ? [auditFairness] : [auditEveryCriterion, criterion];

  return async (outcome: Outcome, job: Job): Promise<Measured> => {
    const { decided, scores } = outcome;
    const decisions = { decided, truth, people, weights };
    const judged = async (each: Grouping) =>
      (await judge(decisions, [each], { ...options, chosen, eitherWay: false, withLargest: true }, job))
        .attributes[0];
    const wanted = (among: readonly Check[]) => among.find((check) => check.criterion === criterion)!;
    const { checks, largest: [largest] = [] } = await judged(own);
    const all = checks
      .filter(({ role }) => role !== 'further')
      .map((check) => ({ ...check, columns: own.columns }));
    for (const other of others) {
      const found = await judged(other);
      // A few people in a tiny group would set the gap, whatever the option does.
      const check = wanted((found.largest?.at(-1) ?? found).checks);
      all.push({ ...check, columns: other.columns });
    }
    const { difference, differenceInterval, reason, verdict } = wanted(checks);
    const { value: utility, low, high } = utilityOf(measuring, outcome, usefulness);
    const positive = volumeOf(measuring, decided);
    const calibration = calibrationErrors(measuring, scores);
    return {
      accuracy: utilityOf(measuring, outcome, 'accuracy').value,
      utility,
      difference,
      selected: options.adverse ? 1 - positive : positive,
      utilityInterval: { low, high },
      differenceInterval,
      largest: largest && { groups: largest.groups.length, difference: wanted(largest.checks).difference },
      reason,
      verdict,
      gaps: all.map(({ criterion, columns, difference, ratio, verdict }): GapOutcome => ({
        criterion,
        columns,
        difference,
        ratio,
        verdict,
      })),
      groups: confusionByGroup(decisions, own).map((confusion, group) => ({
        favourable:
          shareOf('selectionRate', options.adverse ? withClassesSwapped(confusion) : confusion)?.value ??
          null,
        accuracy: shareOf('accuracy', confusion)?.value ?? null,
        precision: shareOf('ppv', confusion)?.value ?? null,
        calibrationError: calibration[group],
      })),
    };
  };
}

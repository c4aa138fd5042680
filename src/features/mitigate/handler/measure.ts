import { auditFairness } from '../../../core/fairness/audit';
import type { Check } from '../../../core/fairness/check';
import { confusionByGroup, withClassesSwapped } from '../../../core/fairness/confusion';
import type { Grouping } from '../../../core/fairness/groups';
import { shareOf } from '../../../core/fairness/metrics';
import type { Job } from '../../../core/job';
import { calibrationErrors } from '../../../core/mitigate/effects';
import { wilson } from '../../../core/stats/interval';
import { Z_95 } from '../../../core/stats/normal';
import type { GapOutcome, Measured } from '../contract';
import { auditOptions } from '../../fairness/handler/audit';
import type { Setting } from './setting';
import type { Split } from './split';
import type { Outcome } from './trial';

/** Measures decisions as the audit does, so that a gap here means what it means there. */
export async function measurer({ audit, criterion, grouping, attributes }: Setting, { measuring }: Split) {
  const options = await auditOptions(audit);
  const { places, truth, people, weights } = measuring;
  const measured = (each: Grouping) => ({ ...each, codes: places.map((place) => each.codes[place]) });
  const own = measured(grouping);
  const others = attributes.filter((each) => each !== grouping).map(measured);
  const everyone = { columns: [], codes: new Int32Array(places.length), values: [[]] };

  return async ({ decided, scores }: Outcome, job: Job): Promise<Measured> => {
    const decisions = { decided, truth, people, weights };
    const judged = async (each: Grouping) =>
      (await auditFairness(decisions, [each], { ...options, withLargest: each === own }, job)).attributes[0];
    const wanted = (among: readonly Check[]) => among.find((check) => check.criterion === criterion)!;
    const { checks, largest: [largest] = [] } = await judged(own);
    const all = checks.map((check) => ({ ...check, columns: own.columns }));
    for (const other of others) {
      const check = wanted((await judged(other)).checks);
      all.push({ ...check, columns: other.columns });
    }
    const { difference, differenceInterval, reason, verdict } = wanted(checks);
    const accuracy = shareOf('accuracy', confusionByGroup(decisions, everyone)[0])!;
    const { low, high } = wilson(accuracy.value, accuracy.size, Z_95);
    const calibration = calibrationErrors(measuring, scores);
    return {
      accuracy: accuracy.value,
      difference,
      accuracyInterval: { low, high },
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

import { refusal } from '../../core/errors';
import type { Binding } from '../../core/model/bind/bind';
import { seeing, type Witness } from '../../core/model/witness';
import { partsOf, splitText, USUAL_SEEDS, type NamedSplit } from '../../core/prepare/named-split';
import { targetOf, type Supposed } from '../../core/prepare/training-rows';
import { countTo } from '../../core/stats/indices';
import type { OpenAudit } from './audit';
import { hearOn, MOST_ROWS_SEARCHED } from './proof';

const USUAL_SIZES = [0.2, 0.25, 0.3, 0.33, 0.15, 0.1, 0.4];

/** A count in the record settles the size, unless it is an odd one, as oversampling leaves. */
function sizesFor(rowCount: number, recorded: readonly number[]): number[] {
  const [count, commonest] = [recorded.find((each) => each <= rowCount), USUAL_SIZES.slice(0, 3)];
  if (count === undefined) return commonest;
  const size = USUAL_SIZES.find((share) => Math.ceil(share * rowCount) === rowCount - count);
  return count === rowCount ? [] : size === undefined ? [rowCount - count, ...commonest] : [size];
}

function isConfirmed(bound: Binding, supposed: Supposed): boolean {
  const confirms = (witnesses: readonly Witness[]) => {
    try {
      const hearing = hearOn({ ...bound, model: { ...bound.model, witnesses } }, supposed);
      return !hearing.objection && hearing.rows;
    } catch (error) {
      refusal(error);
      return false;
    }
  };
  const { witnesses = [] } = bound.model;
  const [steps, own] = [true, false].map((kind) => witnesses.filter(({ isStep = false }) => isStep === kind));
  // A scaler may be fitted on the training rows, and the model on those and on made-up ones.
  const oversampled = seeing(own, (rows) => ({ ...rows, mayBeMore: true }))!;
  return confirms(own) || (confirms(steps) && confirms([...oversampled, ...steps]));
}

/** For a model without a script: the usual split of its data that its record confirms, as `heldOut` names it. */
export async function recordedSplit(audit: OpenAudit): Promise<string | undefined> {
  const [bound, { table }, label] = [await audit.anyModel(), await audit.data(), await audit.label()];
  const { witnesses = [], task, seed: own } = bound.model;
  if (witnesses.length === 0 || !label) return undefined;
  const target = targetOf(label.column, countTo(table.rowCount), task !== 'regression');
  const sizes = sizesFor(
    table.rowCount,
    witnesses.flatMap(({ rowCount }) => rowCount ?? []),
  );
  const strata = task === 'regression' ? [undefined] : [label.name, undefined];
  const splits = [...new Set([own ?? [], USUAL_SEEDS].flat())].flatMap((seed) =>
    sizes.flatMap((size) => strata.map((stratify): NamedSplit => ({ size, seed, stratify }))),
  );
  const holds = (split: NamedSplit) => {
    const rows = partsOf(split, table)?.train;
    return rows && isConfirmed(bound, { rows, target, isOrdered: true, mayBeFewer: false, mayBeMore: false });
  };
  for (const split of splits.slice(0, strata.length + MOST_ROWS_SEARCHED / table.rowCount)) {
    await audit.request.job.checkpoint();
    if (!holds(split)) continue;
    // A booster may have seen a subsample, so it also confirms rows that only include its own.
    const larger = USUAL_SIZES.filter((size) => size > split.size).sort((a, b) => b - a);
    return splitText(larger.map((size) => ({ ...split, size })).find(holds) ?? split);
  }
  return undefined;
}

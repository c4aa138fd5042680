import { cellTotals } from '../../../core/mitigate/cohort';
import { isOnFront } from '../../../core/mitigate/effects';
import { METHODS, STAGES } from '../../../core/mitigate/methods';
import type { Measured, Option } from '../contract';
import { withNotes } from '../../../engine/open/cohort';
import type { Handler } from '../../../engine/request';
import { studyOf } from './study';

/** Rows times columns up to which all the retraining takes a few seconds. */
const MOST_QUICK_CELLS = 40_000;

const SAME_SHARE = 'Options that retrain a stand-in select the same share of people as your rule does.';

export const mitigations: Handler<'mitigations'> = async (
  { audit, method: only, quick, ...question },
  request,
) => {
  const { setting, split, model, standIn, optionsOf } = await studyOf(audit, question, request);
  const complete = !quick || split.learning.rows.length * setting.features.columns.length <= MOST_QUICK_CELLS;
  const options: Option[] = [];
  const skipped = [];
  for (const method of only ? [only] : METHODS) {
    if (!complete && STAGES[method] !== 'after') continue;
    const tried = await optionsOf(method);
    options.push(...tried.options);
    if (tried.skipped) skipped.push({ method, reason: tried.skipped });
  }
  const plain = options.some(({ method }) => STAGES[method] !== 'after') ? await standIn() : undefined;
  const points = [model.measured, ...(plain ? [plain.measured] : []), ...options.map(({ after }) => after)];
  const placed = (measured: Measured) => ({ ...measured, onFront: isOnFront(measured, points) });
  const people = cellTotals(split.measuring, split.measuring.people);
  const { columns, values } = setting.grouping;
  const isAtHalf = Math.abs((setting.decided.threshold ?? 0) - 0.5) < 1e-9 || !setting.decided.scores;
  return {
    criterion: setting.criterion,
    columns,
    protected: setting.attributes.map((attribute) => attribute.columns[0]),
    groups: values.map((each, group) => ({ values: each, n: people[2 * group] + people[2 * group + 1] })),
    context: withNotes(setting.decided.context, [
      ...setting.notes,
      ...split.notes,
      ...(plain && !isAtHalf ? [SAME_SHARE] : []),
    ]),
    thresholdsFittedOn: split.thresholdsFittedOn,
    model: placed(model.measured),
    standIn: plain && { ...placed(plain.measured), description: plain.plain.model.description },
    options: options.map((option) => ({ ...option, onFront: isOnFront(option.after, points) })),
    skipped,
    complete,
  };
};

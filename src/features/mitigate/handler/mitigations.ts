import { cellTotals } from '../../../core/mitigate/cohort';
import { isOnFront } from '../../../core/mitigate/effects';
import { METHODS, STAGES, type Method } from '../../../core/mitigate/methods';
import { withNotes } from '../../../engine/open/cohort';
import type { Handler } from '../../../engine/request';
import type { Measured, Mitigations } from '../contract';
import { hasTrainingEdit } from './promise';
import { withStudy, type Study, type Tried } from './study';

/** Rows times columns up to which all the retraining takes a few seconds. */
const MOST_QUICK_CELLS = 40_000;

const MOVES_VOLUME = 'Another cut-off for everyone would change how many are selected.';
const REPLACES_EDIT =
  "Options that retrain start from the script without Evenhand's earlier edit, which they replace.";

async function compare(
  { setting, split, model, standIn, optionsOf }: Study,
  methods: readonly Method[],
  isList: boolean,
) {
  const tried: (Tried & { method: Method })[] = [];
  for (const method of methods) {
    const isBarred = isList && method === 'single-threshold' && setting.keepsVolume;
    tried.push({ method, ...(isBarred ? { options: [], skipped: MOVES_VOLUME } : await optionsOf(method)) });
  }
  const options = tried.flatMap((each) => each.options);
  const isRetrained =
    setting.features.columns.length > 0 && methods.some((method) => STAGES[method] !== 'after');
  const plain = isRetrained ? await standIn() : undefined;
  const points = [model, ...options.map(({ after }) => after)];
  const placed = <Own extends Measured>(measured: Own) => ({
    ...measured,
    onFront: isOnFront(measured, points),
  });
  const people = cellTotals(split.measuring, split.measuring.people);
  const { columns, values } = setting.grouping;
  return {
    criterion: setting.criterion,
    columns,
    protected: setting.attributes.map((attribute) => attribute.columns[0]),
    groups: values.map((each, group) => ({ values: each, n: people[2 * group] + people[2 * group + 1] })),
    context: withNotes(setting.decided.context, [
      ...setting.notes,
      ...split.notes,
      ...(plain?.notes ?? []),
      ...(plain && (await hasTrainingEdit(setting.audit)) ? [REPLACES_EDIT] : []),
    ]),
    metric: setting.usefulness,
    isScriptsMetric: setting.isScriptsMetric,
    keepsVolume: setting.keepsVolume,
    thresholdsFittedOn: split.thresholdsFittedOn,
    model: placed(model),
    standIn: plain,
    options: options.map((option) => ({ ...option, onFront: isOnFront(option.after, points) })),
    skipped: tried.flatMap(({ method, skipped: reason, unmeasured }) =>
      reason === undefined ? [] : { method, reason, canApply: unmeasured !== undefined },
    ),
    search: tried.find(({ search }) => search)?.search,
  };
}

export const mitigations: Handler<'mitigations'> = (
  { audit, method: only, quick, also = [], ...question },
  request,
) =>
  withStudy(audit, question, request, async (study): Promise<Mitigations> => {
    const cells = study.split.learning.rows.length * study.setting.features.columns.length;
    const complete = !quick || cells <= MOST_QUICK_CELLS;
    const isUsual = (method: Method) => method !== 'search' && (complete || STAGES[method] === 'after');
    const methods = only ? [only] : METHODS.filter((method) => isUsual(method) || also.includes(method));
    return { ...(await compare(study, methods, !only)), complete };
  });

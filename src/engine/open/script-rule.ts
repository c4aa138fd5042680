import { basename } from 'node:path';
import { outcomesOf } from '../../core/fairness/outcomes';
import type { Model } from '../../core/model/model';
import {
  RuleReplayer,
  type ReplayedCutoff,
  type ScoreSource,
  type ScriptCutoff,
} from '../../core/prepare/cutoffs';
import { takeRows } from '../../core/table/table';
import type { OpenAudit } from './audit';
import { classesIn } from './classes';
import { Unreplayable } from '../../core/prepare/unreplayable';

/** A cut-off that a script applies to the model's own scores. */
export interface Applied {
  readonly use: ScriptCutoff['use'];
  /** "line 9 of train.py" */
  readonly place: string;
  /** Absent where we cannot work it out. */
  readonly cutoff?: ReplayedCutoff;
  /** Whether it was worked out from the data, as a quantile or a tuned value is. */
  readonly isLearnt: boolean;
}

/** What the scripts settle on: one cut-off, the model's own rule beside some that decide nothing, or neither. */
export type Settled =
  | { readonly chosen: Applied }
  | { readonly besides: readonly Applied[] }
  | { readonly unclear: readonly Applied[] };

/** A classifier that turns at 0, such as an SVM, gives no probabilities. */
export const givesMargins = ({ task, threshold = 0.5 }: Model): boolean =>
  task === 'binary' && threshold <= Number.MIN_VALUE;

export async function scoreSourceOf(audit: OpenAudit): Promise<ScoreSource> {
  const { model, standIn } = await audit.anyModel();
  if (model.task === 'regression') return { scale: 'value', index: 1 };
  const label = standIn?.positive === undefined ? undefined : await audit.label();
  // A stand-in scores the positive class, which need not be the one that the script's model will put second.
  const trained = label && classesIn({ ...label, column: label.asTrained ?? label.column });
  const row = label && outcomesOf(classesIn(label)!, standIn!.positive!).indexOf(1);
  const index = trained?.labels.length === 2 ? trained.codes[row!] : 1;
  return {
    index,
    scale: givesMargins(model)
      ? 'margin'
      : model.structure?.scale === 'log-odds' && !standIn
        ? 'log-odds'
        : 'probability',
  };
}

/** Each cut-off of each script that uses the model. What a script learns, it learns from its training file. */
async function appliedCutoffs(audit: OpenAudit): Promise<Applied[]> {
  const { rules = [], training, data: file } = audit.spec;
  const source = await scoreSourceOf(audit);
  const all: Applied[] = [];
  for (const { script, rule } of rules.filter(({ rule }) => rule.cutoffs.length > 0)) {
    const isOnData = rule.steps.some(({ op }) => op === 'all') && training !== undefined;
    const own = isOnData && training.data !== file ? audit.onFile(training.data) : audit;
    const { withIndex, proof } = await own.data();
    const reading = isOnData ? proof?.reading : undefined;
    const table =
      isOnData || !rule.steps.some(({ op }) => op === 'all') ? withIndex : { rowCount: 0, columns: [] };
    const wanted = isOnData ? new RuleReplayer(rule, table, source, reading).rowsToScore() : new Int32Array();
    const scores = new Float64Array(table.rowCount).fill(NaN);
    if (wanted.length > 0) {
      const { model, asTrained = model, rows } = await own.anyModel();
      const values = await asTrained.predict(
        takeRows(rows, wanted),
        audit.request.stage('Working out the cut-off'),
      );
      wanted.forEach((row, at) => (scores[row] = values[at]));
    }
    const replayer = new RuleReplayer(rule, table, { ...source, scores }, reading);
    for (const each of rule.cutoffs) {
      const cutoff = each.use === 'swept' ? undefined : replayer.cutoff(each);
      const isUsable =
        cutoff &&
        !(cutoff instanceof Unreplayable) &&
        !('byRow' in cutoff && (own !== audit || table !== withIndex));
      all.push({
        use: each.use,
        place: each.place.includes(' in ') ? each.place : `${each.place} of ${basename(script)}`,
        cutoff: isUsable ? cutoff : undefined,
        isLearnt: isOnData,
      });
    }
  }
  return all;
}

/** A list of the ten likeliest is for looking at. */
const FEWEST_SHORTLISTED = 21;

/**
 * Scripts report on the default beside the cut-off that they mean to use, and pick out sure cases to look at. So the
 * model's own cut-off gives way to another, and a firmer use to a looser one, which alone gives way to `predict`.
 */
export async function settleScripts(audit: OpenAudit): Promise<Settled> {
  const { model } = await audit.anyModel();
  const isRegression = model.task === 'regression';
  const usual = isRegression || givesMargins(model) ? 0 : 0.5;
  const thresholdOf = ({ cutoff }: Applied) => (cutoff && 'threshold' in cutoff ? cutoff.threshold : NaN);
  const isUsual = (each: Applied) => Math.abs(thresholdOf(each) - usual) <= Number.EPSILON;
  const isListing = ({ cutoff }: Applied) =>
    cutoff &&
    'quota' in cutoff &&
    'count' in cutoff.quota &&
    !cutoff.within &&
    cutoff.quota.count < FEWEST_SHORTLISTED;
  const all = (model.task === 'multiclass' ? [] : await appliedCutoffs(audit)).filter(
    (each) => !isListing(each) || each.use !== 'ranks',
  );
  const others = all.filter((each) => !isUsual(each));
  const atUsual = all.findLast(
    (each) => isUsual(each) && (each.use === 'judged' || (each.use === 'applied' && !isRegression)),
  );
  const predicts = atUsual !== undefined || (audit.spec.rules ?? []).some(({ rule }) => rule.predicts);
  for (const use of ['judged', 'applied', 'mask', 'ranks', 'swept'] as const) {
    const found = others.filter((each) => each.use === use);
    // `>` and `>=` at one number are one cut-off.
    const keyOf = (each: Applied) =>
      Number.isNaN(thresholdOf(each))
        ? JSON.stringify(each.cutoff ?? each.place)
        : thresholdOf(each).toPrecision(12);
    const distinct = [...new Map(found.map((each) => [keyOf(each), each])).values()];
    if (distinct.length === 0) continue;
    const isFirm = use === 'judged' || use === 'applied';
    const isTiers = use === 'applied' && distinct.length > 1 && distinct.every(({ cutoff }) => cutoff);
    // A regression's predictions stand by themselves, so only a plain and firm cut-off turns them into decisions.
    if (isRegression && use !== 'judged' && !(isFirm && distinct.length === 1 && distinct[0].cutoff)) break;
    if (predicts && (!isFirm || isTiers)) return atUsual ? { chosen: atUsual } : { besides: distinct };
    return distinct.length === 1 && distinct[0].cutoff ? { chosen: distinct[0] } : { unclear: distinct };
  }
  return atUsual ? { chosen: atUsual } : { besides: [] };
}

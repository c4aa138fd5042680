import { basename } from 'node:path';
import { InputError } from '../../core/errors';
import { cutoffsWithin, lowestSelected, type Quota } from '../../core/fairness/top';
import { cutoffBehind, decisionColumn } from '../../core/roles/guess';
import { countTo, pick } from '../../core/stats/indices';
import { requireColumn, takeRows } from '../../core/table/table';
import { tidyLevels } from '../../core/table/tidy';
import { figure, listed, whole } from '../../present/format';
import type { BridgedModel } from '../../runtime/python-bridge';
import type { OpenAudit } from './audit';
import { outputOf, positiveScores } from './judge';
import { isKnownFor } from './label';
import { populationOf, requireNumbers } from './population';
import { predictionsOfSaved } from './predictions';
import { isOfRun } from './observed';
import { observedRule } from './observed-rule';
import { atLeast, fixed } from './rule-text';
import type { Fact, RuleKind } from '../../protocol/basis';
import { areProbabilities } from './scores';
import { givesMargins, settleScripts, type Applied } from './script-rule';
import { type MaybePercent, fromPercent } from '../../formats/table/amounts';
import { setBy } from '../../core/settings';

/** How a score becomes a decision. */
export interface Rule {
  readonly kind: RuleKind;
  /** A decision is positive from this score of the positive class, where one number says so for everyone. */
  readonly threshold?: number;
  /** The exact cut-off for each row of the file, on the model's own score if `isOnModel`. */
  readonly cutoffAt?: (row: number) => number;
  readonly isOnModel?: boolean;
  /** Whether it selects so many people, whatever their scores. */
  readonly isQuota?: boolean;
  readonly standing: Fact['standing'];
  readonly text: string;
  readonly notes?: readonly string[];
}

const USUAL = ', as is usual for probabilities';

const quotaText = (quota: Quota, within?: string) =>
  `the top ${'share' in quota ? `${figure(100 * quota.share)}%` : whole(quota.count)} by score${within ? ` within each ${within}` : ''}`;

/** The scores that a rule ranks, for some rows of the file. */
async function scoresOfRows(audit: OpenAudit, rows: Int32Array, isOnModel: boolean): Promise<Float64Array> {
  if (!audit.hasModel)
    return pick(
      requireNumbers(requireColumn((await audit.data()).table, audit.spec.score!, 'the score'), 'the score'),
      rows,
    );
  const { model, rows: inputs } = await audit.anyModel();
  const [scored, { population }] = [await audit.scores(), await audit.sample()];
  const isAudited =
    rows.length === population.rowCount && rows.every((row, at) => row === (population.rows?.[at] ?? at));
  const values =
    isAudited && scored.from === 'model'
      ? scored.values
      : await model.predict(takeRows(inputs, rows), audit.request.job);
  return isOnModel || model.task === 'regression'
    ? values
    : positiveScores(model, values, outputOf(model, await audit.classes(), audit.spec.positive));
}

/** The audited rows compete among themselves, and so, within their groups, do the others. */
async function topRule(audit: OpenAudit, quota: Quota, within: string | undefined, isOnModel: boolean) {
  const [{ table }, kept, { population }] = [await audit.data(), await audit.kept(), await audit.sample()];
  const audited = population.rows ?? countTo(table.rowCount);
  const { people } = populationOf(table, undefined, audit);
  const scores = new Float64Array(table.rowCount).fill(NaN);
  const score = async (rows: Int32Array) =>
    (await scoresOfRows(audit, rows, isOnModel)).forEach((value, at) => (scores[rows[at]] = value));
  await score(audited);
  const text = quotaText(quota, within);
  if (within === undefined) {
    const threshold = lowestSelected(audited, scores, quota, people);
    return {
      threshold,
      cutoffAt: () => threshold,
      isQuota: true,
      text: `${text}, which is ${atLeast(threshold)}`,
    };
  }
  const pools = tidyLevels(requireColumn(table, within, `the column to select within${setBy('within')}`))!;
  const isAudited = new Set(audited);
  const others = (kept.rows ?? countTo(table.rowCount)).filter((row) => !isAudited.has(row));
  if (others.length > 0) await score(others);
  const cutoffs = new Float64Array(table.rowCount).fill(NaN);
  for (const rows of [audited, others])
    cutoffsWithin(rows, (row) => pools.codes[row], { scores, people, quota }, cutoffs);
  return { cutoffAt: (row: number) => cutoffs[row], isQuota: true, text };
}

async function statedRule(audit: OpenAudit): Promise<Rule | undefined> {
  const { threshold, top, within } = audit.spec;
  if (top === undefined) {
    if (within !== undefined)
      throw new InputError(`Say how many are selected within each group${setBy('top')}.`);
    return threshold === undefined ? undefined : fixed(threshold, 'stated');
  }
  const quota = typeof top === 'number' ? { count: top } : { share: parseFloat(top) / 100 };
  return { kind: 'cutoff', standing: 'stated', ...(await topRule(audit, quota, within, false)) };
}

async function savedRule(audit: OpenAudit): Promise<Rule> {
  const [saved, { population }] = [await audit.scores(), await audit.sample()];
  if (saved.from === 'model') throw new Error('A model has a rule of its own.');
  const { column } = saved;
  const audited = (await audit.label())?.among(population);
  const label = audited && isKnownFor(audited) ? audited : undefined;
  const { top, positive } = audit.spec;
  const isScore = saved.from === 'score';
  if (!isScore && top !== undefined)
    throw new InputError(
      `Saved decisions cannot be ranked${setBy('top')}. Name the scores${setBy('score')}.`,
    );
  const stated = isScore ? await statedRule(audit) : undefined;
  const { wasPercent }: MaybePercent = column;
  if (wasPercent && top === undefined && stated && stated.threshold! > 1)
    return fixed(fromPercent(stated.threshold!), 'stated');
  if (stated) return stated;
  const observed = isOfRun(audit.spec) && (await observedRule(audit));
  if (observed) return observed;
  if (positive === undefined && predictionsOfSaved(column, isScore, label))
    return { kind: 'none', standing: 'read', text: 'none: the predictions are compared as they are' };
  if (!isScore) return { kind: 'saved', standing: 'read', text: `as saved in "${column.name}"` };
  const scores = requireNumbers(column, 'the score');
  const decisions = decisionColumn((await audit.data()).table);
  const behind =
    decisions && decisions.name !== column.name && cutoffBehind(population.take(decisions), scores);
  if (behind) {
    const isHalf = behind.below < 0.5 && behind.threshold >= 0.5;
    return fixed(
      isHalf ? 0.5 : behind.threshold,
      'read',
      `, which gives the decisions in "${decisions.name}"`,
    );
  }
  if (areProbabilities(scores)) return fixed(0.5, 'guessed', USUAL);
  throw new InputError(
    `The scores in "${column.name}" are not probabilities. Say where decisions turn positive${setBy('threshold')}, or how many are selected${setBy('top')}.`,
  );
}

function appliedText({ cutoff, place }: Applied): string {
  if (!cutoff) return `one that cannot be worked out on ${place}`;
  return `${'threshold' in cutoff ? figure(cutoff.threshold) : 'quota' in cutoff ? quotaText(cutoff.quota, cutoff.within) : 'one for each group'} on ${place}`;
}

/** The rule on the model's own scores, before it is known which class is positive. */
async function ownRule(audit: OpenAudit): Promise<Rule> {
  const { model, inverse = Number, standIn } = await audit.anyModel();
  const settled = await settleScripts(audit);
  const { savedCutoff } = audit.spec;
  const chosen = 'chosen' in settled ? settled.chosen : undefined;
  const usual = givesMargins(model) ? 0 : 0.5;
  const isSavedWithin = model.task === 'binary' && Math.abs((model.threshold ?? usual) - usual) > 1e-9;
  const isPlain =
    chosen?.cutoff && 'threshold' in chosen.cutoff && Math.abs(chosen.cutoff.threshold - usual) < 1e-9;
  // What was saved is what is deployed, and exact where a replay of the tuning may not be.
  const givesWay = !chosen || chosen.isLearnt || isPlain;
  if (isSavedWithin && givesWay) return fixed(model.threshold!, 'read', ', saved with the model');
  if (savedCutoff && !standIn && model.task === 'binary' && givesWay && (savedCutoff.isNamed || !chosen))
    return fixed(
      savedCutoff.threshold,
      savedCutoff.isNamed ? 'read' : 'guessed',
      `, from ${basename(savedCutoff.file)}`,
    );
  if (chosen?.cutoff) {
    const { cutoff, place } = chosen;
    if ('threshold' in cutoff) return fixed(inverse(cutoff.threshold), 'read', `, from ${place}`);
    const own =
      'byRow' in cutoff
        ? { cutoffAt: (row: number) => inverse(cutoff.byRow[row]), text: 'a cut-off for each group' }
        : await topRule(audit, cutoff.quota, cutoff.within, true);
    return { ...own, kind: 'cutoff', standing: 'read', text: `${own.text}, from ${place}` };
  }
  if ('unclear' in settled) {
    const [only, second] = settled.unclear;
    const text = second
      ? `the script has several cut-offs: ${listed(settled.unclear.map(appliedText))}`
      : `${only.use === 'swept' ? 'many cut-offs are tried' : only.use === 'ranks' ? 'the scores are ranked or banded' : 'a cut-off that cannot be worked out is applied'} on ${only.place}`;
    return { kind: 'unknown', standing: 'unknown', text };
  }
  if (model.task === 'regression')
    return { kind: 'none', standing: 'read', text: 'none: the predictions are compared as they are' };
  const besides =
    'besides' in settled ? settled.besides.filter(({ use }) => use === 'applied' || use === 'mask') : [];
  const notes =
    besides.length > 0
      ? [
          `Decisions are taken from predict. The script also cuts the scores: ${listed(besides.map(appliedText))}.`,
        ]
      : [];
  if (model.task === 'multiclass')
    return { kind: 'predict', standing: 'read', text: 'the likeliest class', notes };
  if ((model as BridgedModel).givesScoresOnly) return { ...fixed(0.5, 'guessed', USUAL), notes };
  if (model.decidesApart)
    return {
      kind: 'predict',
      standing: 'read',
      text: "the model's own predict, which need not follow its probabilities",
      notes,
    };
  return { ...fixed(model.threshold ?? 0.5, 'read', ", as the model's own predict decides"), notes };
}

export async function findRule(audit: OpenAudit): Promise<Rule> {
  if (!audit.hasModel) return savedRule(audit);
  const { model } = await audit.anyModel();
  const stated = await statedRule(audit);
  if (stated && audit.spec.rules?.some(({ rule }) => rule.cutoffs.length > 0)) {
    const settled = await settleScripts(audit);
    const chosen = 'chosen' in settled ? settled.chosen : undefined;
    const differs =
      chosen?.cutoff &&
      !('threshold' in chosen.cutoff && Math.abs(chosen.cutoff.threshold - (stated.threshold ?? NaN)) < 1e-9);
    if (differs) return { ...stated, text: `${stated.text}, though the script's is ${appliedText(chosen)}` };
  }
  if (stated) return stated;
  const own = (await observedRule(audit)) ?? (await ownRule(audit));
  const isTurned =
    model.task === 'binary' && outputOf(model, await audit.classes(), audit.spec.positive)?.reversed;
  if (!isTurned || own.threshold === undefined) return { ...own, isOnModel: true };
  const threshold = (givesMargins(model) ? 0 : 1) - own.threshold;
  return {
    ...own,
    isOnModel: true,
    threshold,
    text: own.text.replace(atLeast(own.threshold), atLeast(threshold)),
  };
}

import { summarize } from '../../explain/handler/shap';
import type { OpenAudit } from '../../../engine/open/audit';
import { averageEffects, ledBy, rawDifference } from '../../../core/causal/average';
import { balanceOf } from '../../../core/causal/balance';
import { partialOut, pooled } from '../../../core/causal/dml';
import { whoBenefits } from '../../../core/causal/heterogeneity';
import { overlapOf } from '../../../core/causal/overlap';
import { placeboEffect, sensitivityOf } from '../../../core/causal/robustness';
import { InputError, blaming } from '../../../core/errors';
import { columnNames } from '../../../core/table/table';
import type { Reliance, CausalBasis, CausalEstimate, CausalSettings } from '../contract';
import { attributesOf, populationOf } from '../../../engine/open/population';
import type { Request, Handler } from '../../../engine/request';
import { suspectsAmong } from './choices';
import { studyOf, type Question } from './study';
import { rowEffects } from './row-effects';

/** The causal estimate needs no model, so one that cannot be explained only leaves this figure out. */
async function relianceOn(column: string, audit: OpenAudit, request: Request): Promise<Reliance> {
  if (!audit.hasModel) return { value: null, reason: 'there is no model' };
  try {
    const { features, meanAbs, scale, preview } = await summarize({ audit }, request);
    if (!features.includes(column)) return { value: null, reason: 'the model does not read this column' };
    const value = meanAbs[features.indexOf(column)];
    const rank = 1 + meanAbs.filter((other) => other > value).length;
    return { value, scale, rank, of: features.length, preview };
  } catch (error) {
    if (error instanceof InputError) return { value: null, reason: error.message };
    throw error;
  }
}

const MOST_ROWS_REPORTED = 1_000_000;

async function estimate(
  audit: OpenAudit,
  question: Question,
  settings: CausalSettings,
  request: Request,
): Promise<CausalEstimate | CausalBasis> {
  const { method } = settings;
  const data = await audit.data();
  const opened = await blaming(audit.settings.data, () => studyOf(audit, data, question));
  const { study, treatment, outcome, notes } = opened;
  if (method === 'forest' && study.controls.columns.length === 0)
    throw new InputError('A causal forest needs at least one control to tell rows apart by.');
  if (method === 'forest' && settings.everyRow && data.table.rowCount > MOST_ROWS_REPORTED)
    throw new InputError(
      `${audit.settings.data}: Effects are listed for at most 1,000,000 rows. Give fewer rows.`,
    );
  // Each of the study's rows is one person already.
  const population = { ...populationOf(data.table, opened.rows, audit), people: undefined };
  const attributes =
    method === 'forest' && audit.settings.protected?.length
      ? attributesOf(data.table, population, audit)
      : [];

  const splits = await partialOut(study, settings, request.stage('Adjusting for the controls'));
  const [split] = splits;
  const overlap = overlapOf(study, split);
  const basis: CausalBasis = {
    method,
    treatment,
    outcome,
    controls: columnNames(study.controls),
    suspects: suspectsAmong(study.controls, study.outcome.values, audit),
    rows: opened.rows.length,
    folds: split.folds.count,
    repeats: splits.length,
    raw: rawDifference(study),
    overlap,
    balance: balanceOf(study, split),
    notes,
  };
  if (overlap.verdict === 'none') return basis;

  const { effects, scores } = await averageEffects(study, splits, overlap, request.stage('Estimating'));
  const average: CausalEstimate = {
    ...effects,
    ...basis,
    placebo: await placeboEffect(study, split, request.stage('Trying a placebo')),
    sensitivity: sensitivityOf(effects.partiallyLinear, split, study.weights),
    reliance: await relianceOn(treatment.column, audit, request),
  };
  if (method === 'dml') return average;
  const partiallyLinear = pooled(splits.map((own) => own.partiallyLinear));
  const comparison = {
    study,
    binned: split.folds.binned,
    partiallyLinear,
    scores,
    attributes: attributes.filter(({ columns }) => ![treatment.column, outcome.column].includes(columns[0])),
  };
  return {
    ...average,
    heterogeneity: await whoBenefits(comparison, request.stage('Comparing groups')),
    ...(await rowEffects(opened, partiallyLinear, settings, request.stage('Growing the forest'))),
  };
}

export const causal: Handler<'causal'> = async ({ audit, question, estimator, ...settings }, request) => {
  const { treatment, treated, outcome, controls } = audit.settings;
  const asked = { treatment, outcome, controls, ...(question ?? { treated }) };
  const result = await audit.remember('causal', [], [asked, settings], (own) =>
    estimate(own, asked, settings, request),
  );
  return estimator && 'ate' in result ? ledBy(result, estimator) : result;
};

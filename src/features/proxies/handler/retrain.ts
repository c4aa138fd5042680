import type { Handler } from '../../../engine/request';
import { cohortOf, featuresOf, locatePair, singleScores } from '../../../engine/open/cohort';
import { InputError } from '../../../core/errors';
import { createExplainer } from '../../../core/explain/shap/explainer';
import { partOf, quietly, type Job } from '../../../core/job';
import { findProxies } from '../../../core/proxies/proxies';
import { removeAndRetrain as runRounds, type Measured } from '../../../core/proxies/retrain';
import type { Sample } from '../../../core/fairness/sample';
import { massesOf, momentsByGroup, momentsOf } from '../../../core/stats/moments';
import type { Table } from '../../../core/table/table';
import type { GroupPair } from '../contract';
import type { OpenAudit } from '../../../engine/open/audit';
import type { Data } from '../../../engine/open/data';
import { populationOf } from '../../../engine/open/population';
import {
  byFileRow,
  classesToLearn,
  goalOf,
  splitRows,
  standInRule,
  trainBooster,
} from '../../../engine/open/stand-in';
import { groupShap, tableOfSample } from './group-shap';

/** Uses all of the data, since what features reveal does not depend on the rows that the model learnt from. */
export const revealTogether: Handler<'revealTogether'> = ({ audit, ...pair }, request) =>
  audit.remember('together', [], pair, async (audit) => {
    const decided = await singleScores(audit);
    const { data } = decided;
    const cohort = cohortOf(audit, data, await audit.kept(), featuresOf(audit, decided));
    const { attribute, ...contrast } = locatePair(cohort.attributes, pair);
    const features = cohort.features.filter(({ name }) => name !== pair.column);
    const { revealedTogether } = await import('../../../core/proxies/together');
    return revealedTogether(
      { ...cohort, features, attributes: [attribute] },
      contrast,
      request.stage('Learning the group from all features'),
    );
  });

const DEFAULT_ROUNDS = 4;
const MOST_ROUNDS = 20;

async function measureStandIn(
  audit: OpenAudit,
  data: Data,
  features: Table,
  pair: GroupPair,
  job: Job,
): Promise<Measured> {
  const truth = await classesToLearn(audit);
  const model = await trainBooster(audit, features, await goalOf(audit, truth, 2), partOf(job, 0, 0.7));
  const [{ heldOut }, outcomes] = [splitRows(audit, data), await byFileRow(audit, truth)];
  const cohort = cohortOf(audit, data, populationOf(data.table, heldOut, audit), features);
  const { attribute, lower, higher } = locatePair(cohort.attributes, pair);
  const { adverse } = await audit.direction();
  const scores = await model.predict({ rowCount: heldOut.length, columns: cohort.features }, quietly(job));
  const decided = Float64Array.from((await standInRule(audit))(scores, cohort.people));
  const right = decided.map((own, at) =>
    outcomes[heldOut[at]] < 0 ? NaN : Number(own === outcomes[heldOut[at]]),
  );
  const favoured = momentsByGroup(adverse ? decided.map((own) => 1 - own) : decided, attribute, cohort);
  const explain = (sample: Sample) => {
    const options = {
      seed: sample.seed,
      background: tableOfSample(sample),
      backgroundWeights: massesOf(sample),
    };
    return groupShap(createExplainer(model, options), sample, adverse, quietly(job));
  };
  const isCompared = (row: number) => attribute.codes[row] === lower || attribute.codes[row] === higher;
  const favourableScores = scores.map((score, row) => (!isCompared(row) ? NaN : adverse ? -score : score));
  const { attributes } = await findProxies(
    { ...cohort, attributes: [attribute], favourableScores, explain, pairs: true },
    job,
  );
  if (attributes.length === 0)
    throw new InputError(`One of the two groups of "${pair.column}" has no weight in the held-out rows.`);
  const rateOf = (name: string) => favoured[name === pair.lower ? lower : higher].mean;
  const [sources] = attributes;
  return {
    accuracy: momentsOf(right, cohort).mean,
    rates: [rateOf(sources.lower), rateOf(sources.higher)],
    sources,
  };
}

export const removeAndRetrain: Handler<'removeAndRetrain'> = (
  { audit, rounds = DEFAULT_ROUNDS, ...pair },
  request,
) =>
  audit.remember('retraining', [], [pair, rounds], async (audit) => {
    if (!Number.isInteger(rounds) || rounds < 1 || rounds > MOST_ROUNDS)
      throw new InputError(`The number of rounds must be a whole number from 1 to ${MOST_ROUNDS}.`);
    const decided = await singleScores(audit);
    if (!(await audit.positive()).isOfLabel && (decided.kind || decided.opened?.model.task === 'regression'))
      throw new InputError(
        'A stand-in model learns classes, so it cannot stand in for one that predicts a quantity.',
      );

    const all = featuresOf(audit, decided);
    const measure = (without: readonly string[], job: Job) => {
      const columns = all.columns.filter(({ name }) => !without.includes(name));
      return measureStandIn(audit, decided.data, { ...all, columns }, pair, job);
    };
    return runRounds(measure, rounds, request.stage('Removing proxies and retraining'));
  });

import { InputError } from '../../../core/errors';
import { sampleOf, scoresOf } from '../../../core/explain/scorer';
import { correlatedGroups } from '../../../core/effects/importance/correlated';
import { gainShares } from '../../../core/effects/importance/gain';
import {
  changeLoss,
  errorLoss,
  logLoss,
  unexplainedLoss,
  type Metric,
} from '../../../core/effects/importance/losses';
import { permutationImportance } from '../../../core/effects/importance/permutation';
import { rankAttributions } from '../../../core/effects/importance/ranking';
import { budgetShare } from '../../../core/model/work';
import { seededRandom } from '../../../core/stats/random';
import { columnNames } from '../../../core/table/table';
import { counted } from '../../../present/format';
import type { Importance } from '../contract';
import type { Params } from '../../../protocol/methods';
import type { Handler, Opened, Request } from '../../../engine/request';
import { sampledShap } from './dependence';
import { drawPeople, type Drawn } from './draw';
import { scoredOf, varying, type Scored } from './scored';
import { ownThreshold, truthByRow } from './truth';
import { setBy } from '../../../core/settings';

const REPEATS = 5;
/** Rows × columns × repeats that take a few seconds. */
const BUDGET = { trees: 5_000_000, linear: 2_000_000, blackBox: 500_000 };
const LEAST_SAMPLE = 500;
const CORRELATION_ROWS = 3000;

function chooseMetric({ opened: { model }, about }: Scored, hasLabel: boolean, wanted?: Metric): Metric {
  const suited: Metric[] =
    model.task === 'regression'
      ? ['r2']
      : about.scale === 'probability'
        ? ['accuracy', 'log-loss']
        : ['accuracy'];
  if (wanted === undefined) return hasLabel ? suited[0] : 'change';
  if (wanted === 'change') return wanted;
  if (!hasLabel) throw new InputError(`The metric ${wanted} needs a label${setBy('label')}.`);
  if (suited.includes(wanted)) return wanted;
  throw new InputError(`The metric ${wanted} does not suit this model. Use ${suited.join(', ')} or change.`);
}

async function lossOf(
  scored: Scored,
  metric: Metric,
  drawn: Drawn,
  truthOfFile: Float64Array | undefined,
  request: Request,
) {
  const { model, output } = scored.scorer;
  if (metric === 'change') return changeLoss(await scoresOf(scored.scorer, drawn.rows, request.job), output);
  const truth = Float64Array.from(drawn.ids, (row) => truthOfFile![row]);
  if (metric === 'r2') return unexplainedLoss(truth, drawn.weights);
  if (metric === 'log-loss') return logLoss(truth, model.outputCount);
  return errorLoss(truth, model.outputCount, model.task === 'binary' ? await ownThreshold(scored) : NaN);
}

async function byPermutation(scored: Scored, params: Opened<Params<'importance'>>, request: Request) {
  const { repeats = REPEATS, groupFrom, audit } = params;
  const { model, rows: inputs } = scored.opened;
  const { sample, rows, truth } = await truthByRow(scored);
  const metric = chooseMetric(scored, truth !== undefined, params.metric);
  const usable = truth && metric !== 'change' ? rows.filter((row) => Number.isFinite(truth[row])) : rows;
  if (usable.length < 2) throw new InputError('Shuffling needs at least two rows with a label.');
  const predictions = BUDGET[model.structure?.predictor.kind ?? 'blackBox'] * budgetShare(model);
  const budget = predictions / (inputs.columns.length * repeats);
  const drawn = drawPeople(scored, params.sample ?? Math.max(LEAST_SAMPLE, Math.floor(budget)), usable);

  const seed = audit.seed;
  const groups =
    groupFrom === undefined
      ? inputs.columns.map((_, input) => [input])
      : correlatedGroups(sampleOf(drawn, CORRELATION_ROWS, seededRandom(seed)), groupFrom);
  const loss = await lossOf(scored, metric, drawn, truth, request);
  const result = await permutationImportance(
    model,
    drawn,
    loss,
    { groups, repeats, seed },
    request.stage('Shuffling columns'),
  );
  const dropped = rows.length - usable.length;
  return {
    ...drawn.about,
    notes: [
      ...drawn.about.notes,
      ...sample.notes,
      ...(dropped > 0 ? [`${counted(dropped, 'row')} without a label left out.`] : []),
    ],
    metric,
    baseline: metric === 'accuracy' || metric === 'r2' ? 1 - result.baseline : result.baseline,
    repeats,
    sample: sample.kind,
    importances: result.importances.map((each, at) => ({
      features: groups[at].map((input) => inputs.columns[input].name),
      ...each,
    })),
  };
}

async function measure(
  params: Opened<Params<'importance'>>,
  request: Request,
): Promise<Omit<Importance, 'method'>> {
  const scored = await scoredOf(params.audit, request);
  if (params.method === 'permutation') return byPermutation(varying(scored), params, request);
  const names = columnNames(scored.opened.rows);
  const named = <Figures>(all: Figures[]) =>
    all.map((each, input) => ({ features: [names[input]], ...each }));
  if (params.method === 'gain') {
    const importances = named(gainShares(scored.opened.model).map((value) => ({ value })));
    return { ...scored.about, rowsUsed: 0, rowCount: scored.kept.length, importances };
  }
  const { values, weights, about } = await sampledShap(scored, params.sample, request);
  return {
    ...about,
    importances: named(rankAttributions(values, weights, seededRandom(params.audit.seed))),
  };
}

export const importance: Handler<'importance'> = async (params, request) => {
  const result = await measure(params, request);
  return {
    method: params.method,
    ...result,
    importances: result.importances.toSorted((a, b) => b.value - a.value),
  };
};

import { InputError } from '../../../core/errors';
import { attributeAll, type GradientMethod } from '../../../core/explain/gradient/attribute';
import { featureSlopes, meanPoint, pointsOfRows, sumByColumn } from '../../../core/explain/gradient/columns';
import { categoricalInputs, outputScorer, type Reference } from '../../../core/explain/local/points';
import type { NetworkForm } from '../../../core/model/model';
import type { NeuralGraph } from '../../../core/model/neural-graph';
import { seededRandom } from '../../../core/stats/random';
import { rowsInProportion } from '../../../core/stats/weighted-draws';
import { sliceRows, takeRows } from '../../../core/table/table';
import type { Background, GradientExplanations } from '../contract/attributions';
import type { OpenAudit } from '../../../engine/open/audit';
import { modelInputs } from '../../../engine/open/inputs';
import type { Handler, Request } from '../../../engine/request';
import { asExplained, explainedRows } from './explained-rows';
import { rowOf, type OpenRow } from './one-row';
import { backgroundOf } from './reference';
import { cellsOfRow, requireFewEnough } from './rows';
import { summarizeSample } from './sampled-summary';

/** Of the data. Another file's rows are all used. */
const BASELINE_ROWS = 100;

function networkOf({ opened: { model } }: OpenRow): NetworkForm {
  if (model.network) return model.network;
  throw new InputError(
    `Gradient methods need a neural network whose features each come from one column. For this model (${model.description}), use SHAP or LIME.`,
  );
}

async function bodyOf({ audit }: OpenRow, { body, features }: NetworkForm, request: Request) {
  if ('graph' in body) return body;
  const compute = async () => (await import('../../../runtime/onnx')).graphOfLayers(body, request);
  const release = (graph: NeuralGraph) => graph.dispose();
  const graph = await audit.cached('layers', modelInputs(audit.spec), compute, { release });
  return { graph, at: graph.inputs[0].name, shape: [features.length] };
}

/** The logit of the class explained; of two classes, their difference, which is the log-odds. */
async function targetOf(open: OpenRow, network: NetworkForm, request: Request) {
  const { graph, at, shape } = await bodyOf(open, network, request);
  const feeds = { [at]: { data: pointsOfRows(network.features, open.own)[0], dims: [1, ...shape] } };
  const [logits] = await graph.evaluate(feeds, [graph.logits]);
  const isPair = open.opened.model.task === 'binary' && logits.data.length === 2;
  const weights = isPair
    ? [network.scale === 'probability' ? 0 : -1, 1]
    : logits.data.map((_, output) => Number(output === open.index));
  return (await graph.differentiate({ feeds, weights, at })).of;
}

function baselinesOf(
  method: GradientMethod,
  { features }: NetworkForm,
  { rows, weights }: Reference,
  count: number,
  seed: number,
) {
  if (method === 'integrated-gradients') return [meanPoint(pointsOfRows(features, rows), weights)];
  const chosen = weights
    ? takeRows(rows, rowsInProportion(weights, count, seededRandom(seed)))
    : sliceRows(rows, 0, count);
  return pointsOfRows(features, chosen);
}

async function gradientRows(
  audit: OpenAudit,
  rows: Int32Array,
  { method, background = 'data' }: { method: GradientMethod; background?: Background },
  request: Request,
): Promise<GradientExplanations> {
  const open = await rowOf(audit, rows[0]);
  const { opened, about, index } = open;
  const network = networkOf(open);
  const { features, scale } = network;
  requireFewEnough(rows, features.length);
  const seed = audit.seed;
  const reference = ['saliency', 'lrp'].includes(method)
    ? undefined
    : await backgroundOf(audit, background, 'This method', opened.rows);
  const count = background === 'data' ? BASELINE_ROWS : Infinity;
  const baselines = reference ? baselinesOf(method, network, reference, count, seed) : [];

  const table = takeRows(await asExplained(audit, opened.rows), rows);
  const of = await targetOf(open, network, request);
  const explained = await attributeAll(
    method,
    of,
    pointsOfRows(features, table),
    { baselines, seed },
    request.stage('Explaining'),
  );
  const slopes =
    method === 'saliency' && featureSlopes(features, table, categoricalInputs(opened.model, table));
  return {
    method,
    exact: false,
    scale,
    ...about,
    backgroundRows: method === 'integrated-gradients' ? reference!.rows.rowCount : baselines.length,
    base: explained[0].base,
    rows: Array.from(rows),
    outputs: explained.map(({ output }) => output),
    scores: Array.from(await outputScorer(opened.model, index)(table, request.job)),
    values: explained.map(({ values }, row) =>
      sumByColumn(
        features,
        slopes ? values.map((size, i) => size * slopes[i][row]) : values,
        about.features.length,
      ),
    ),
    cells: explained.map((_, row) => cellsOfRow(table, row)),
    completenessErrors: reference && explained.map(({ completenessError }) => completenessError!),
  };
}

export const gradients: Handler<'gradients'> = async ({ audit, rows, ...settings }, request) =>
  gradientRows(audit, await explainedRows(audit, rows), settings, request);

export const summarizeGradients: Handler<'summarizeGradients'> = ({ audit, rows, ...settings }, request) =>
  summarizeSample(audit, rows, request, (sample) => gradientRows(audit, sample, settings, request));

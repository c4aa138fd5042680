import { distancesTo, nearestRows } from '../../../core/explain/local/nearest';
import { categoricalInputs, outputScorer, pointAt, tableOfPoints } from '../../../core/explain/local/points';
import { createExplainer } from '../../../core/explain/shap/explainer';
import type { Explainer } from '../../../core/explain/shap/types';
import { agreement, topReasons } from '../../../core/explain/trust/agreement';
import { faithfulness } from '../../../core/explain/trust/faithfulness';
import { sliceRows, type Table } from '../../../core/table/table';
import type { LocalMethod, Trust } from '../contract/one-row';
import { explainerOf } from '../../../engine/open/explainer';
import type { Handler, Request } from '../../../engine/request';
import { scoreScale } from './about';
import { explainedPoint } from './explained-rows';
import { kernelWidthOf, limeOf } from './lime';
import { rowOf, type OpenRow } from './one-row';
import { tracerOf } from './path';
import { referenceOf } from './reference';
import { splitRowsOf } from './rows';

const OTHER_SEEDS = [1, 2, 3, 4];
const WIDTH_FACTORS = [0.25, 0.5, 2, 4];
const NEIGHBOURS = 5;

type Explain = (rows: Table) => Promise<number[][]>;

/** A method, and what it becomes under each setting that is a matter of choice. */
interface Method {
  readonly method: LocalMethod;
  readonly explain: Explain;
  readonly variants: readonly {
    across: 'seeds' | 'kernel widths';
    tried: number[];
    under(setting: number): Explain;
  }[];
}

async function methodsOf(open: OpenRow, data: ReturnType<typeof referenceOf>, request: Request) {
  const { audit, opened, index } = open;
  const { seed } = audit;
  const seeds = OTHER_SEEDS.map((offset) => (seed + offset) | 0);
  const width = kernelWidthOf(open);
  const shap =
    (explainer: Explainer): Explain =>
    async (rows) =>
      splitRowsOf((await explainer.values(rows, request.stage('Explaining'))).values, rows.columns.length);
  const reseeded = (seed: number) =>
    shap(
      createExplainer(opened.model, {
        background: data.rows,
        backgroundWeights: data.weights,
        output: index,
        seed,
      }),
    );
  const lime =
    (seed: number, kernelWidth: number): Explain =>
    async (rows) => {
      const { lime } = await limeOf(
        open,
        { background: 'data', seed, onInputs: open.about.derived.length > 0 },
        request,
      );
      return (await lime(rows, kernelWidth, request.job)).map(({ weights }) => weights);
    };
  const explainer = await explainerOf(audit, 'data', index);
  const { exact } = await explainer.values(sliceRows(data.rows, 0, 1), request.stage('Explaining'));
  const methods: Method[] = [
    {
      method: 'shap',
      explain: shap(explainer),
      variants: exact ? [] : [{ across: 'seeds', tried: seeds, under: reseeded }],
    },
    {
      method: 'lime',
      explain: lime(seed, width),
      variants: [
        { across: 'seeds', tried: seeds, under: (other) => lime(other, width) },
        {
          across: 'kernel widths',
          tried: WIDTH_FACTORS.map((factor) => factor * width),
          under: (other) => lime(seed, other),
        },
      ],
    },
  ];
  const trace = await tracerOf(open);
  if (!trace) return methods;
  const explain: Explain = ({ rowCount, columns }) =>
    Promise.resolve(
      Array.from(
        { length: rowCount },
        (_, at) => trace(sliceRows({ rowCount, columns }, at, at + 1), 0).values,
      ),
    );
  return [...methods, { method: 'path' as const, explain, variants: [] }];
}

export const trust: Handler<'trust'> = async ({ audit, row }, request) => {
  const open = await rowOf(audit, row);
  const { model, rows } = open.opened;
  const data = referenceOf(audit, open.data, rows);
  const point = await explainedPoint(audit, rows, row);
  const distances = distancesTo(data.rows, categoricalInputs(model, rows))(point);
  // A copy of the row would agree with it whatever the method.
  const neighbours = nearestRows(distances, NEIGHBOURS, (at) => distances[at] > 0).map(
    (at) => data.fileRows[at],
  );

  const methods = await methodsOf(open, data, request);
  const explanations: number[][] = [];
  const stability: Trust['stability'][number][] = [];
  for (const { method, explain, variants } of methods) {
    const [own, ...near] = await explain(
      tableOfPoints(rows, [point, ...neighbours.map((at) => pointAt(rows, at))]),
    );
    explanations.push(own);
    for (const variant of variants) {
      const agreements = [];
      for (const setting of variant.tried)
        agreements.push(agreement(own, (await variant.under(setting)(open.own))[0]));
      stability.push({ method, across: variant.across, tried: variant.tried, agreements });
    }
    const agreements = near.map((other) => agreement(own, other));
    if (near.length > 0) stability.push({ method, across: 'near neighbours', tried: neighbours, agreements });
  }
  const { steps, random, ranked } = await faithfulness(
    outputScorer(model, open.index),
    point,
    explanations,
    { data, seed: audit.seed },
    request.stage('Deleting and inserting columns'),
  );
  return {
    ...open.about,
    notes: [
      ...open.about.notes,
      ...(open.about.derived.length > 0
        ? ["To be compared, every method here changes the model's own inputs, derived ones included."]
        : []),
    ],
    row,
    scale: scoreScale(model, random.deletion),
    steps,
    random,
    methods: methods.map(({ method }, at) => ({
      method,
      reasons: topReasons(explanations[at]),
      ...ranked[at],
    })),
    pairs: methods.flatMap((second, j) =>
      methods.slice(0, j).map((first, i) => ({
        methods: [first.method, second.method] as const,
        agreement: agreement(explanations[i], explanations[j]),
      })),
    ),
    stability,
  };
};

import { createExplainer } from '../../src/core/explain/shap/explainer';
import type { Explainer } from '../../src/core/explain/shap/types';
import type { Model } from '../../src/core/model/model';
import { sliceRows, type Table } from '../../src/core/table/table';
import { runPeer, type Measurement } from '../harness';
import { requireAgreement, type Case } from './cases';

/** One job on the first rows of a case. */
export interface Work {
  readonly rows: number;
  /** Rows of background, or 0 for path-dependent values. */
  readonly background: number;
  readonly pairs?: boolean;
  /** Time one row at a time, after the explainer has been prepared. */
  readonly loaded?: boolean;
}

interface PeerTiming {
  readonly name: string;
  readonly value: number;
  /** For each of the first rows. */
  readonly answer: number[][] | null;
}

/** As in peers/shap_trees.py. */
export const RUNS = 2;
/** A longer time is scaled from too small a slice to make a ratio of. */
const LONGEST_PEER_MS = 600_000;
/** Some of the peers work in float32. */
const TOLERANCE = 5e-5;

export const variantOf = ({ background }: Work): string =>
  background ? `against ${background.toLocaleString('en-US')}` : 'path-dependent';

/** One explainer per class, for a copy of the model so that nothing is left over from an earlier run. */
export function freshExplainers({ model, rows }: Case, work: Work): Explainer[] {
  const structure = { ...model.structure!, predictor: { ...model.structure!.predictor } };
  const copy: Model = { ...model, structure };
  const background = work.background ? sliceRows(rows, 0, work.background) : undefined;
  return Array.from({ length: model.outputCount }, (_, output) =>
    createExplainer(copy, { background, output, seed: 1, exact: true }),
  );
}

/** The last class's values, after computing those of every class. */
export async function explainAll(
  explainers: Explainer[],
  rows: Table,
  { pairs }: Work,
): Promise<Float64Array> {
  let last: { values: Float64Array } | undefined;
  for (const explainer of explainers)
    last = await (pairs ? explainer.interactions(rows) : explainer.values(rows));
  return last!.values;
}

/** The whole job, preparation included. */
export const explainAfresh = (subject: Case, work: Work): Promise<Float64Array> =>
  explainAll(freshExplainers(subject, work), sliceRows(subject.rows, 0, work.rows), work);

/** For each piece of work, the fastest peer, once every peer's answer has been found to agree with ours. */
export async function fastestPeers(subject: Case, works: readonly Work[]): Promise<Measurement['peer'][]> {
  const { results } = runPeer<{ results: PeerTiming[][] }>('shap_trees.py', {
    folder: subject.folder,
    works,
  });
  const fastest = [];
  for (const [index, timings] of results.entries()) {
    const work = works[index];
    const all = await explainAfresh(subject, work);
    for (const { name, answer } of timings) {
      if (!answer) continue;
      const ours = all.subarray(0, (all.length / work.rows) * answer.length);
      const what = `${subject.title}, ${variantOf(work)}, ${name}`;
      if (answer.flat().length === ours.length) requireAgreement(what, ours, answer.flat(), TOLERANCE);
      // Peers explain each one-hot column on its own, so only the rows' totals can be compared.
      else requireAgreement(what, [sum(ours)], [sum(answer.flat())], TOLERANCE);
    }
    const quickest = timings.reduce((best, timing) => (timing.value < best.value ? timing : best));
    fastest.push(quickest.value <= LONGEST_PEER_MS ? quickest : undefined);
  }
  return fastest;
}

const sum = (values: Iterable<number>) => [...values].reduce((total, value) => total + value, 0);

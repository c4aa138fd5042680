import { DEFAULT_TREES } from '../../../core/causal/forest';
import { withInterval, type Moments } from '../../../core/causal/moments';
import { effectsByRow } from '../../../core/causal/row-effects';
import type { Job } from '../../../core/job';
import { binExamples } from '../../../core/learn/histogram';
import { countTo, rowsWhere } from '../../../core/stats/indices';
import { takeRows } from '../../../core/table/table';
import type { CausalEstimate, CausalSettings } from '../contract';
import type { OpenStudy } from './study';

const SPREAD_POINTS = 50;

/** Rows that the study left out are predicted by the whole forest, and the others out of bag. */
export async function rowEffects(
  { study, rows, allControls }: OpenStudy,
  moments: Moments,
  { trees = DEFAULT_TREES, everyRow }: CausalSettings,
  job: Job,
): Promise<Pick<CausalEstimate, 'spread' | 'effects' | 'intervals'>> {
  const exampleOf = new Int32Array(allControls.rowCount).fill(-1);
  rows.forEach((row, example) => (exampleOf[row] = example));
  const leftOut = rowsWhere(everyRow ? exampleOf.length : 0, (row) => exampleOf[row] < 0);
  const others = leftOut.map((row, nth) => (exampleOf[row] = rows.length + nth));
  const controls = takeRows(allControls, [...rows, ...leftOut]);
  const binned = await binExamples(controls, countTo(controls.rowCount), job);
  const learning = rows.map((_, example) => example);
  const { values, standardErrors } = await effectsByRow(
    controls,
    { binned, moments, learning, others, trees, seed: study.seed },
    job,
  );
  const estimateAt = (example: number) =>
    withInterval({ value: values[example], standardError: standardErrors[example] });
  const ranked = learning.toSorted((a, b) => values[a] - values[b]);
  const spread = Array.from({ length: SPREAD_POINTS }, (_, nth) => {
    const share = (nth + 0.5) / SPREAD_POINTS;
    return { share, ...estimateAt(ranked[Math.floor(share * ranked.length)]) };
  });
  if (!everyRow) return { spread };
  const estimates = Array.from(exampleOf, estimateAt);
  return {
    spread,
    effects: estimates.map(({ value }) => value),
    intervals: estimates.map(({ low, high }) => [low, high] as const),
  };
}

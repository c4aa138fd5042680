import { isJudged, type Decisions } from '../fairness/confusion';

type Judge = (decided: number, truth: number, adverse: boolean) => number;

/** Whether one person's result is bad; NaN where the measure does not apply to them. */
const MEASURES = {
  error: (decided, truth) => Number(decided !== truth),
  selection: (decided, _, adverse) => (adverse ? decided : 1 - decided),
  fpr: (decided, truth) => (truth === 0 ? decided : NaN),
  fnr: (decided, truth) => (truth === 1 ? 1 - decided : NaN),
} satisfies Record<string, Judge>;

export type Measure = keyof typeof MEASURES;
export const MEASURE_NAMES = Object.keys(MEASURES) as Measure[];

export function badResults(measure: Measure, decisions: Decisions, adverse: boolean): Float64Array {
  const { decided, truth } = decisions;
  const judge: Judge = MEASURES[measure];
  const bad = new Float64Array(decided.length);
  for (let row = 0; row < bad.length; row++)
    bad[row] = (measure === 'selection' ? decided[row] >= 0 : isJudged(decisions, row))
      ? judge(decided[row], truth ? truth[row] : 0, adverse)
      : NaN;
  return bad;
}

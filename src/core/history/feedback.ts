import type { Outcomes } from '../fairness/outcomes';
import { partOf, type Job } from '../job';
import { fitBooster } from '../learn/booster';
import type { Model } from '../model/model';
import { takeRows, type Table } from '../table/table';

export interface FeedbackLoop {
  readonly features: Table;
  readonly truth: Outcomes;
  /** The rows that arrive over time, in random order. */
  readonly arrivals: Int32Array;
  readonly adverse: boolean;
  readonly rounds: number;
  readonly decide: (scores: Float64Array) => Outcomes;
  readonly weights?: Float64Array;
  readonly weightsAreCounts: boolean;
}

/** Small, since the early rounds have few rows to learn from. */
const LEARNER = { task: 'binary', trees: 50, maxLeaves: 12 } as const;

/**
 * Yields the model of each round, from round 0. The first cohort has true labels. In each later one, only
 * those given the favourable decision show their outcome; the rest are recorded as the model judged them.
 */
export async function* retrainOnOwnDecisions(loop: FeedbackLoop, job: Job): AsyncGenerator<Model> {
  const { features, truth, arrivals, adverse, rounds, weights, weightsAreCounts } = loop;
  const recorded = Float64Array.from(truth, (outcome) => (outcome < 0 ? NaN : outcome));
  const arrivedBy = (round: number) => Math.ceil((arrivals.length * (round + 1)) / (rounds + 1));
  for (let round = 0; round <= rounds; round++) {
    const training = {
      ...LEARNER,
      target: recorded,
      rows: arrivals.subarray(0, arrivedBy(round)),
      weights,
      weightsAreCounts,
    };
    const model = await fitBooster(
      features,
      training,
      partOf(job, round / (rounds + 1), (round + 1) / (rounds + 1)),
    );
    yield model;
    const cohort = arrivals.subarray(arrivedBy(round), arrivedBy(round + 1));
    const decided = loop.decide(await model.predict(takeRows(features, cohort)));
    cohort.forEach((row, at) => {
      const isPositive = decided[at] === 1;
      if (isPositive === adverse) recorded[row] = Number(isPositive);
    });
  }
}

import { identityLink, logisticLink, softmaxLink } from '../model/link';
import type { Structure } from '../model/model';
import { sumOf, weightedMean } from '../stats/sums';
import { classTotals, weightsOf, type Outline, type Sample } from './learner';

const linkFor = (classCount: number) =>
  classCount > 2 ? softmaxLink : classCount ? logisticLink : identityLink;

/** For margins that are log-odds, or the quantity itself. */
export const logOdds = ({ task, outputCount }: Outline): Pick<Structure, 'link' | 'scale'> =>
  task === 'regression'
    ? { link: identityLink, scale: 'value' }
    : { link: linkFor(Math.max(outputCount, 2)), scale: 'log-odds' };

/** Each row's margins as boosting goes on, from the best constant ones. */
export class Residuals {
  readonly base: Float64Array;
  private readonly margins: Float64Array;

  constructor(private readonly sample: Sample) {
    const logs = classTotals(sample).map((total) => Math.log(total + 1e-9));
    const mean = sumOf(logs) / logs.length;
    this.base =
      logs.length > 2
        ? logs.map((log) => log - mean)
        : Float64Array.of(logs.length ? logs[1] - logs[0] : weightedMean(sample.target, weightsOf(sample)));
    const { length } = this.base;
    this.margins = new Float64Array(sample.target.length * length).map((_, at) => this.base[at % length]);
  }

  add(row: number, margin: number, step: number): void {
    this.margins[row * this.base.length + margin] += step;
  }

  /** For each margin: the truth less the prediction, and the loss's second derivative. */
  measure(): { errors: Float64Array; curvatures: Float64Array }[] {
    const [{ target, classCount }, { length }] = [this.sample, this.base];
    const blank = () => new Float64Array(target.length);
    const all = Array.from(this.base, () => ({ errors: blank(), curvatures: blank() }));
    const [link, own, scores] = [linkFor(classCount), new Float64Array(length), new Float64Array(length)];
    for (let row = 0; row < target.length; row++) {
      for (let margin = 0; margin < length; margin++) own[margin] = this.margins[row * length + margin];
      link(own, scores);
      for (let margin = 0; margin < length; margin++) {
        const score = scores[margin];
        all[margin].errors[row] = (length > 1 ? +(target[row] === margin) : target[row]) - score;
        all[margin].curvatures[row] = classCount ? score * (1 - score) : 1;
      }
    }
    return all;
  }
}

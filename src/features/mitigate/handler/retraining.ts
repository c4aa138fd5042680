import { quietly, type Job } from '../../../core/job';
import type { Change, Method, Mixed } from '../../../core/mitigate/methods';
import { bestMixture, draw, selectedByMixture } from '../../../core/mitigate/mixture';
import {
  exponentiatedGradient,
  gridSearch,
  plainGains,
  type Oracle,
  type Response,
} from '../../../core/mitigate/reductions';
import { weighing } from '../../../core/mitigate/search';
import { seededRandom } from '../../../core/stats/random';
import { areProbabilities } from '../../../engine/open/scores';
import { innerFolds, type InnerFolds } from './inner-folds';
import type { Refitter } from './refitter';
import type { Setting } from './setting';
import type { Split } from './split';
import { deciderOf, shortlist, type Trial } from './trial';

const MIXTURE_TOLERANCES = [0.002, 0.02, 0.05];
/** Each costs a fit on all the training rows. */
const MOST_SHORTLISTED = 3;

/** The ways to train the model afresh, for one request. */
export class Retraining {
  private folds?: Promise<InnerFolds>;

  constructor(
    private readonly setting: Setting,
    private readonly split: Split,
    readonly refitter: Refitter,
    private readonly job: Job,
  ) {}

  /** Trained on all the training rows, and deciding on the measuring ones. */
  async trial(changes: readonly Change[], job = this.job): Promise<Trial> {
    const { refitter, split } = this;
    const scores = await refitter.scores(changes, refitter.learning, split.measuring, job);
    const { cutoff, ...outcome } = deciderOf(this.setting, split)(scores, split.measuring);
    return {
      remedy: { kind: 'retrain', changes, cutoff, givesProbabilities: areProbabilities(scores) },
      outcome,
    };
  }

  inner(): Promise<InnerFolds> {
    const { setting, split, refitter, job } = this;
    return (this.folds ??= innerFolds(
      setting,
      refitter,
      deciderOf(setting, split),
      split.volume,
      quietly(job),
    ));
  }

  async reductions(method: Method, randomised: boolean): Promise<Trial[]> {
    const { parity, judge, plain } = await this.inner();
    const oracle: Oracle<Response> = async (gains) => ({
      gains,
      ...(await judge([weighing(gains)])),
    });
    const start = { gains: plainGains(parity.cohort.groupCount), selected: plain.selected };
    const fits = await (method === 'grid-search' ? gridSearch : exponentiatedGradient)(parity, start, oracle);
    const changed = fits.filter((fit) => fit !== start);
    const mixtures =
      randomised && method === 'reductions'
        ? MIXTURE_TOLERANCES.flatMap((tolerance) => bestMixture([fits], parity, tolerance))
        : (changed.length > 0 ? changed : fits).map((fit) => [{ ...fit, share: 1 }]);
    const ranked = shortlist(
      mixtures.map((mixed) => ({ mixed, selected: selectedByMixture(mixed) })),
      parity,
    );
    const trials = [];
    for (const { mixed } of ranked.slice(0, MOST_SHORTLISTED)) trials.push(await this.mixture(mixed));
    return trials;
  }

  private async mixture(mixed: Mixed<Response>): Promise<Trial> {
    const trials: (Trial & { share: number })[] = [];
    for (const { gains, share } of mixed) trials.push({ ...(await this.trial([weighing(gains)])), share });
    if (trials.length === 1) return trials[0];
    const random = seededRandom(this.setting.audit.seed);
    const { decided, scores } = trials[0].outcome;
    const drawn = Array.from(decided, () => draw(trials, random).outcome);
    return {
      remedy: {
        kind: 'retrain',
        changes: [{ kind: 'costs', models: mixed.map(({ gains, share }) => ({ gains, share })) }],
      },
      outcome: {
        decided: decided.map((_, at) => drawn[at].decided[at]),
        scores: scores!.map((_, at) => drawn[at].scores![at]),
      },
    };
  }
}

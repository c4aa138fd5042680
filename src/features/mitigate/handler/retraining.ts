import { quietly, type Job } from '../../../core/job';
import { byCell } from '../../../core/mitigate/cohort';
import { correlationRemover } from '../../../core/mitigate/decorrelate';
import { costSensitive, nearestLearner, type Trained } from '../../../core/mitigate/learner';
import type { Mixed, Remedy } from '../../../core/mitigate/methods';
import { bestMixture, draw, selectedByMixture } from '../../../core/mitigate/mixture';
import { Parity } from '../../../core/mitigate/parity';
import { resampledPeople, reweighing } from '../../../core/mitigate/rebalance';
import { exponentiatedGradient, gridSearch, plainGains } from '../../../core/mitigate/reductions';
import type { Model } from '../../../core/model/model';
import { seededRandom } from '../../../core/stats/random';
import { takeRows, type Table } from '../../../core/table/table';
import { standInRule } from '../../../engine/open/stand-in';
import type { Setting } from './setting';
import type { Split } from './split';
import { shortlist, type Outcome, type Trials } from './trial';

const MIXTURE_TOLERANCES = [0.002, 0.02, 0.05];

/** The stand-in, and the ways to train it afresh. It holds no job, since requests share it. */
export class Retraining {
  private readonly parity: Parity;
  private readonly learn;
  private readonly learning: Table;
  private readonly measuring: Table;

  constructor(
    private readonly setting: Setting,
    private readonly split: Split,
  ) {
    this.parity = new Parity(split.learning, setting.criterion, setting.decided.context.adverse);
    this.learn = nearestLearner(setting.decided.opened?.model);
    this.learning = takeRows(setting.features, split.learning.rows);
    this.measuring = takeRows(setting.features, split.measuring.rows);
  }

  plain(job: Job): Promise<Trained> {
    return this.oracle(job)(plainGains(this.split.learning.groupCount));
  }

  async outcomeOf(model: Model, job: Job, table = this.measuring): Promise<Outcome> {
    const scores = await model.predict(table, quietly(job));
    const decide = await standInRule(this.setting.audit);
    return { scores, decided: decide(scores, this.split.measuring.people) };
  }

  reweigh(job: Job): Trials {
    const { learning } = this.split;
    const factors = byCell(learning, reweighing(learning));
    const weights = factors.map((factor, at) => factor * (learning.mass?.[at] ?? 1));
    return this.retrained({ kind: 'reweigh' }, job, weights);
  }

  resample(kind: 'oversample' | 'undersample', job: Job): Trials {
    const { learning } = this.split;
    const people = resampledPeople(learning, kind, this.random());
    const weights = people.map((count, at) => count * (learning.weights?.[at] ?? 1));
    return this.retrained({ kind }, job, weights);
  }

  decorrelate(job: Job): Trials {
    if (!this.learning.columns.some(({ kind }) => kind === 'numeric'))
      return { skipped: 'No feature is numeric, so there is no correlation to remove.' };
    const { learning, measuring } = this.split;
    const remove = correlationRemover(this.learning, learning);
    const tables = [remove(this.learning, learning.groups), remove(this.measuring, measuring.groups)];
    return this.retrained({ kind: 'decorrelate' }, job, learning.mass, tables);
  }

  drop(columns: readonly string[], job: Job): Trials {
    if (columns.length === 0) return { skipped: 'No feature is flagged as a proxy.' };
    const tables = [this.learning, this.measuring].map((table) => ({
      ...table,
      columns: table.columns.filter(({ name }) => !columns.includes(name)),
    }));
    if (tables[0].columns.length === 0)
      return { skipped: 'Every feature is a proxy, so none would be left.' };
    return this.retrained({ kind: 'drop', columns }, job, this.split.learning.mass, tables);
  }

  async gridSearch(plain: Trained, job: Job): Promise<Trials> {
    return this.mixtures(alone(await gridSearch(this.parity, plain, this.oracle(job))), job);
  }

  async exponentiatedGradient(plain: Trained, randomised: boolean, job: Job): Promise<Trials> {
    const fits = await exponentiatedGradient(this.parity, plain, this.oracle(job));
    if (!randomised) return this.mixtures(alone(fits.length > 1 ? fits.slice(1) : fits), job);
    return this.mixtures(
      MIXTURE_TOLERANCES.flatMap((tolerance) => bestMixture([fits], this.parity, tolerance)),
      job,
    );
  }

  private random() {
    return seededRandom(this.setting.audit.seed);
  }

  private oracle(job: Job) {
    return costSensitive(this.learn, this.learning, this.parity, quietly(job));
  }

  private retrained(
    remedy: Remedy,
    job: Job,
    weights?: Float64Array,
    tables = [this.learning, this.measuring],
  ) {
    const { truth, people, weights: given } = this.split.learning;
    const training = { task: 'binary', target: truth, weights, weightsAreCounts: people && !given } as const;
    const outcome = async () => this.outcomeOf(await this.learn(tables[0], training, job), job, tables[1]);
    return [{ remedy, outcome }];
  }

  private mixtures(all: readonly Mixed<Trained>[], job: Job): Trials {
    const fits = all.map((mixed) => ({ mixed, selected: selectedByMixture(mixed) }));
    return shortlist(fits, this.parity).map(({ mixed }) => ({
      remedy: { kind: 'costs', models: mixed.map(({ gains, share }) => ({ gains, share })) },
      outcome: async () => {
        const outcomes: (Outcome & { share: number })[] = [];
        for (const { model, share } of mixed) outcomes.push({ ...(await this.outcomeOf(model, job)), share });
        const random = this.random();
        const drawn = Array.from(outcomes[0].decided, () => draw(outcomes, random));
        return {
          decided: outcomes[0].decided.map((_, at) => drawn[at].decided[at]),
          scores: outcomes[0].scores!.map((_, at) => drawn[at].scores![at]),
        };
      },
    }));
  }
}

const alone = (fits: readonly Trained[]) => fits.map((fit) => [{ ...fit, share: 1 }]);

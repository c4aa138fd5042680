import { refusal } from '../../../core/errors';
import { LIGHTGBM } from '../../../core/imitate/boosters';
import { familyOf, imitate } from '../../../core/imitate/imitate';
import {
  asTable,
  sampleAt,
  Settings,
  type Family,
  type Learner,
  type Sample,
} from '../../../core/imitate/learner';
import { quietly, type Job } from '../../../core/job';
import { remember } from '../../../core/maps';
import { coarsened, learnerLike } from '../../../core/mitigate/alternatives';
import { byCell } from '../../../core/mitigate/cohort';
import { correlationRemover } from '../../../core/mitigate/decorrelate';
import { takesWeights, type Change } from '../../../core/mitigate/methods';
import { resampledPeople, reweighing } from '../../../core/mitigate/rebalance';
import { rowsWhere } from '../../../core/stats/indices';
import { seededRandom } from '../../../core/stats/random';
import { sumOf } from '../../../core/stats/sums';
import type { Column, NumericColumn, Table } from '../../../core/table/table';
import { candidateFeatures } from '../../../engine/open/preview-inputs';
import { trainingSetOf, type TrainingSet } from '../../../engine/open/training-set';
import { modelFormatOf } from '../../../formats/model-format';
import { readBytes } from '../../../runtime/files';
import type { PythonProcess } from '../../../runtime/python-bridge-process';
import { ownEstimator } from '../../../runtime/python-refit';
import { partOf, type Part, type Setting } from './setting';

/** A forest of this many trees ranks people nearly as a larger one does. */
const ROUGH_TREES = 30;
/** Of each class. */
const TRIAL_ROWS = 100;

/** The columns that a refit starts from: the script's raw ones, or else those that the model reads. */
export const refitFeatures = ({ audit, decided, features }: Setting): Table =>
  audit.settings.training?.features && !audit.settings.medium
    ? candidateFeatures(audit, decided.data)
    : features;

/** The script's estimator where it can be imitated, and otherwise the one most like the model. */
export function standInFor({ audit, decided }: Setting): { learner: Learner; family: Family } {
  const scripted = audit.settings.training?.learner;
  const learner = scripted && familyOf(scripted, 2) ? scripted : learnerLike(decided.opened?.model);
  return { learner, family: familyOf(learner, 2) ?? LIGHTGBM };
}

/** Roughly how many cells one fit reads for each row. */
export function workPerRow({ learner, family }: ReturnType<typeof standInFor>, sample: Sample): number {
  return family.passes(new Settings(learner.settings), sample) * sample.columns.length;
}

interface Trainer {
  readonly learner: Learner;
  readonly family: Family;
  readonly isOwn: boolean;
  readonly takesWeights: boolean;
  readonly notes: readonly string[];
}

async function inPython(
  setting: Setting,
  python: PythonProcess,
  set: TrainingSet,
  job: Job,
): Promise<Trainer> {
  const { model, training } = setting.audit.settings;
  const head = model === undefined ? undefined : await readBytes(model, 4096).catch(() => undefined);
  const path = head && modelFormatOf(model!, head) === 'pickle' ? model : undefined;
  const asked = { path, learner: training?.learner, classes: set.coding.classes };
  const { family, name, isSaved, takesWeights } = await ownEstimator(
    python,
    asked,
    standInFor(setting).family.passes,
    job,
  );
  const learner = isSaved ? { name, settings: {}, sampler: training?.learner?.sampler } : training!.learner!;
  return { learner, family, isOwn: true, takesWeights, notes: [] };
}

/** Trains the model again with changes, in the user's Python where they allow it, and otherwise as a stand-in. */
export class Refitter {
  private readonly samples = new Map<Part, Map<string, Sample>>();

  private constructor(
    private readonly setting: Setting,
    private readonly set: TrainingSet,
    /** In the script's order, so that seeded draws fall as its own do. */
    readonly learning: Part,
    private trainer: Trainer,
  ) {}

  static async open(
    setting: Setting,
    learning: Part,
    python: PythonProcess | undefined,
    job: Job,
  ): Promise<Refitter> {
    const { audit, decided } = setting;
    const standIn = standInFor(setting);
    const target = new Float64Array(decided.data.table.rowCount).fill(NaN);
    setting.truth.forEach(
      (label, place) => (target[setting.kept.rows?.[place] ?? place] = label < 0 ? NaN : label),
    );
    const goal = { target, classCount: 2, rows: learning.rows };
    const set = await trainingSetOf(audit, refitFeatures(setting), goal, standIn.family, job);
    const placeOf = new Map(Array.from(learning.rows, (row, at) => [row, at]));
    const ordered = partOf(
      setting,
      learning,
      set.rows.map((row) => placeOf.get(row)!),
    );
    const openOwn = async (process: PythonProcess) => {
      const refitter = new Refitter(setting, set, ordered, await inPython(setting, process, set, job));
      // An estimator may want more than numbers, such as the names of columns, which only a fit shows.
      const ofClass = (label: number) => rowsWhere(ordered.rows.length, (at) => ordered.truth[at] === label);
      const few = partOf(
        setting,
        ordered,
        Int32Array.from([0, 1].flatMap((label) => [...ofClass(label).subarray(0, TRIAL_ROWS)])),
      );
      await refitter.scores([], few, few, job, true);
      return refitter;
    };
    const own = python && (await openOwn(python).catch(refusal));
    if (own instanceof Refitter) return own;
    const notes = own ? [`Your own estimator cannot be refitted. ${own.message}`] : [];
    const canWeigh = takesWeights(audit.settings.training?.learner?.name ?? standIn.learner.name);
    return new Refitter(setting, set, ordered, { ...standIn, isOwn: false, takesWeights: canWeigh, notes });
  }

  get about() {
    const { learner, isOwn, notes } = this.trainer;
    return { description: learner.name, isOwn, notes };
  }

  /** Why weights cannot reach the estimator, if they cannot. */
  get whyNoWeights(): string | undefined {
    const { learner, takesWeights } = this.trainer;
    if (!takesWeights)
      return `${this.setting.audit.settings.training?.learner?.name ?? learner.name} takes no sample weights.`;
    return (
      learner.sampler && `The script resamples with ${learner.sampler.name}, whose rows have no weights.`
    );
  }

  get workPerRow(): number {
    return workPerRow(this.trainer, this.sampleOf(this.learning, []));
  }

  /** Whether any of the model's inputs are made from something other than these columns. */
  outlives(columns: readonly string[]): boolean {
    return this.keptColumns([{ kind: 'drop', columns }]).length > 0;
  }

  /** What a model that learns from `learning` scores the rows of `scored`. A rough one is only for comparing. */
  async scores(
    changes: readonly Change[],
    learning: Part,
    scored: Part,
    job: Job,
    isRough = false,
  ): Promise<Float64Array> {
    if (this.trainer.learner.search && (changes.length > 0 || isRough))
      await this.scores([], this.learning, scored, job);
    const { learner, family } = this.trainer;
    let [train, test] = [this.sampleOf(learning, changes), this.sampleOf(scored, changes)];
    const kept = this.keptColumns(changes);
    let settings = learner.settings;
    if (isRough && /^(RandomForest|ExtraTrees)/.test(learner.name))
      settings = { ...settings, n_estimators: ROUGH_TREES };
    if (isRough && !this.trainer.isOwn) settings = { ...settings, isRough };
    train = { ...train, weights: learning.mass ?? train.weights };
    for (const change of changes) {
      if (change.kind === 'settings') settings = { ...settings, ...change.values };
      else if (change.kind === 'decorrelate')
        [train, test] = this.decorrelated([train, test], [learning, scored]);
      else train = rebalanced(train, learning, change, this.setting.audit.seed);
    }
    const only = (sample: Sample) => ({ ...sample, columns: kept.map((at) => sample.columns[at]) });
    const coding = { ...this.set.coding, isFlag: kept.map((at) => this.set.coding.isFlag[at]) };
    const { model, settled } = await imitate({ ...learner, settings }, family, only(train), coding, job);
    // The script's search for settings is repeated once, and its choice then kept.
    if (learner.search) this.trainer = { ...this.trainer, learner: settled };
    return model.predict(asTable(only(test)), quietly(job));
  }

  private keptColumns(changes: readonly Change[]): number[] {
    const dropped = changes.flatMap((change) => (change.kind === 'drop' ? change.columns : []));
    return this.set.origins.flatMap(({ sources }, at) =>
      sources.some((name) => dropped.includes(name)) ? [] : at,
    );
  }

  private sampleOf(part: Part, changes: readonly Change[]): Sample {
    const steps = changes.filter((change) => change.kind === 'coarsen');
    const change = (column: Column) =>
      steps.reduce((own, { column: name, step }) => (name === own.name ? coarsened(own, step) : own), column);
    const ofPart = remember(this.samples, part, () => new Map<string, Sample>());
    return remember(ofPart, JSON.stringify(steps), () =>
      this.set.sampleOf(part.rows, steps.length > 0 ? change : undefined),
    );
  }

  private decorrelated(samples: readonly Sample[], parts: readonly Part[]): Sample[] {
    const remove = correlationRemover(asTable(samples[0]), parts[0]);
    return samples.map((sample, at) => {
      const shifted = remove(asTable(sample), parts[at].groups).columns as NumericColumn[];
      return {
        ...sample,
        columns: sample.columns.map((own, column) =>
          this.set.origins[column].isNumber ? shifted[column].values : own,
        ),
      };
    });
  }
}

/** The rows, labels and weights that a change has the model learn from, as its edit to the script does. */
function rebalanced(sample: Sample, part: Part, change: Change, seed: number): Sample {
  const times = (factors: Float64Array) => factors.map((factor, at) => factor * (sample.weights?.[at] ?? 1));
  if (change.kind === 'reweigh') return { ...sample, weights: times(byCell(part, reweighing(part))) };
  if (change.kind === 'costs') {
    const gains = byCell(part, change.models[0].gains);
    const mean = sumOf(gains.map(Math.abs)) / gains.length;
    return {
      ...sample,
      target: gains.map((gain) => +(gain > 0)),
      weights: times(gains.map((gain) => Math.abs(gain) / mean)),
    };
  }
  if (change.kind !== 'oversample' && change.kind !== 'undersample') return sample;
  const people = resampledPeople(part, change.kind, seededRandom(seed));
  if (part.people)
    return { ...sample, weights: people.map((count, at) => count * (part.weights?.[at] ?? 1)) };
  return sampleAt(
    sample,
    [...people].flatMap((count, at) => new Array<number>(count).fill(at)),
  );
}

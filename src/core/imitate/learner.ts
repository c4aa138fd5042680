import type { Job } from '../job';
import type { Model } from '../model/model';
import { RandomState } from '../prepare/numpy-random';
import type { Table } from '../table/table';

export type Setting = number | string | boolean | null | { readonly [key: string]: Setting };

/** An estimator as a script makes it. Plain JSON. */
export interface Learner {
  /** Its class, or `XGBoost`, `LightGBM` or `CatBoost` for those libraries' own `train`. */
  readonly name: string;
  readonly settings: Readonly<Record<string, Setting>>;
  /** Settings that are given, and whose values cannot be read. */
  readonly unread?: readonly string[];
  /** What imbalanced-learn does to the training rows first. */
  readonly sampler?: Learner;
  readonly search?: Search;
}

export interface Search {
  /** Each maps settings to the values that are tried. */
  readonly grids: readonly Readonly<Record<string, readonly Setting[]>>[];
  /** For a randomised search, how many candidates it draws. */
  readonly draws?: number;
  readonly folds: number;
  /** Set where the folds are shuffled. */
  readonly seed?: number;
  readonly scoring?: string;
}

/** The training rows in the script's order, as numbers. */
export interface Sample {
  readonly columns: readonly Float64Array[];
  /** Each row's class number, or its quantity. */
  readonly target: Float64Array;
  readonly weights?: Float64Array;
  /** 0 for a quantity. */
  readonly classCount: number;
}

/** Hands out a learner's settings, and remembers which were never asked for. */
export class Settings {
  private readonly asked = new Set<string>();

  constructor(readonly given: Learner['settings']) {}

  /** Under the first of its names that is given. */
  get(...names: string[]): Setting | undefined {
    for (const name of names) this.asked.add(name);
    return names.map((name) => this.given[name]).find((value) => value !== undefined);
  }

  number(fallback: number, ...names: string[]): number {
    const value = this.get(...names);
    return typeof value === 'number' && value >= 0 ? value : fallback;
  }

  random(): RandomState {
    return RandomState.seeded(this.number(0, 'random_state'));
  }

  get ignored(): string[] {
    return Object.keys(this.given).filter((name) => !this.asked.has(name));
  }
}

/** All of a model but how it predicts. */
export type Outline = Omit<Model, 'predict'>;

export interface Family {
  fit(this: void, sample: Sample, settings: Settings, outline: Outline, job: Job): Promise<Model>;
  /** Roughly how often a fit reads each cell. */
  passes(this: void, settings: Settings, sample: Sample): number;
  readonly takesGaps?: boolean;
  /** Whether it applies the class weights among its settings itself. */
  readonly weighsClasses?: boolean;
}

export const weightsOf = ({ weights, target }: Sample): Float64Array =>
  weights ?? new Float64Array(target.length).fill(1);

export function classTotals(sample: Sample, weights = weightsOf(sample)): Float64Array {
  const totals = new Float64Array(sample.classCount);
  sample.target.forEach((label, row) => (totals[label] += weights[row]));
  return totals;
}

/** Repeats are allowed. */
export function sampleAt({ columns, target, weights, classCount }: Sample, rows: ArrayLike<number>): Sample {
  const take = (values: Float64Array) => {
    const taken = new Float64Array(rows.length);
    for (let at = 0; at < rows.length; at++) taken[at] = values[rows[at]];
    return taken;
  };
  return { columns: columns.map(take), target: take(target), weights: weights && take(weights), classCount };
}

export const asTable = ({ columns, target }: Sample): Table => ({
  rowCount: target.length,
  columns: columns.map((values, at) => ({ kind: 'numeric', name: String(at), values })),
});

export function rowByRow({ columns, target }: Sample): Float64Array {
  const cells = new Float64Array(target.length * columns.length);
  columns.forEach((values, at) => values.forEach((value, row) => (cells[row * columns.length + at] = value)));
  return cells;
}

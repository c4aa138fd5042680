// The numbers that a script's estimator is handed, for training a stand-in on.
import type { Coding } from '../../core/imitate/imitate';
import type { Family, Sample } from '../../core/imitate/learner';
import type { Job } from '../../core/job';
import { buildDesign } from '../../core/learn/design';
import { gatherExamples } from '../../core/learn/training';
import type { Binding } from '../../core/model/bind/bind';
import type { Model, ModelInput } from '../../core/model/model';
import { applyDerivations, withPreprocessing, type Derivation } from '../../core/model/preprocess';
import { bindThroughRecipe } from '../../core/prepare/bind';
import { compareCells } from '../../core/prepare/cell-functions';
import { replay, type ReplayedInput } from '../../core/prepare/replay';
import { roughly } from '../../core/prepare/roughly';
import { countTo, pick } from '../../core/stats/indices';
import { mapColumn } from '../../core/table/build';
import { cellNumber } from '../../core/table/cells';
import {
  cellAt,
  columnNames,
  findColumn,
  requireColumn,
  takeColumnRows,
  type Column,
  type Table,
} from '../../core/table/table';
import { reasonAssumed } from '../../script/certainty';
import type { OpenAudit } from './audit';
import type { Data } from './data';
import { requireNumbers } from './population';

/** What a stand-in learns, for every row of the file. */
export interface Goal {
  /** A class's number or a quantity; NaN where unknown. */
  readonly target: Float64Array;
  /** 0 for a quantity. */
  readonly classCount: number;
  /** The rows to learn from, ascending. */
  readonly rows: Int32Array;
  readonly weights?: Float64Array;
}

/** A blank cell makes pandas read amounts as text, which no script goes on to encode level by level. */
const asNumbers = (column: Column): ReplayedInput['map'] =>
  column.kind === 'category' && column.levels.every((level) => cellNumber(level) !== undefined)
    ? (cell) => cellNumber(cell) ?? NaN
    : undefined;

/** What the script's estimator is handed of `features`. Columns whose preparation is lost come as the file has them. */
function inputsOf({ spec }: OpenAudit, data: Data, features: Table) {
  const { recipe: handed, reached = handed } =
    (data.isTrainingFile && !spec.features && spec.training?.features && spec.training) || {};
  const names = columnNames(features);
  // Unseen code is taken to leave numbers alone, but a text it must have encoded somehow.
  const replayable = features.columns.filter(
    ({ name, kind }) => kind === 'numeric' || !reasonAssumed(spec.training ?? {}, name),
  );
  const recipe = reached && roughly(reached, columnNames({ ...features, columns: replayable }));
  const replayed =
    recipe && replay(recipe, data.withIndex, data.withIndex, { ...data.proof?.reading, skipsUnseen: true });
  const isRefused = ({ name }: { name: string }) => replayed!.refusals.some((each) => each.name === name);
  const isLost = (name: string) => {
    const own = recipe?.inputs.filter(({ from }) => from.includes(name)) ?? [];
    return own.length === 0 || own.some(isRefused);
  };
  const lost = names.filter(isLost);
  const inputs: ReplayedInput[] = [
    ...(replayed?.available ?? []),
    ...lost.map((name) => ({ name, column: name, map: asNumbers(findColumn(features, name)!) })),
  ];
  const sourcesOf = ({ name, column }: ReplayedInput) => [
    column,
    ...(recipe?.inputs.find((input) => input.name === name)?.from ?? []),
  ];
  return { replayed, inputs, lost, sources: inputs.map(sourcesOf) };
}

/** Numbers pass through. Whatever the family cannot take, or is not prepared, is standardised or one-hot encoded. */
async function encodingOf(
  handed: Table,
  hasGaps: readonly boolean[],
  preparedCount: number,
  { takesGaps }: Family,
  job: Job,
) {
  const examples = gatherExamples(handed, { task: 'regression', target: new Float64Array(handed.rowCount) });
  const derivations: Derivation[] = [];
  for (const [input, column] of handed.columns.entries()) {
    const isFit =
      column.kind === 'numeric' && (takesGaps === true || (input < preparedCount && !hasGaps[input]));
    if (isFit) derivations.push({ input });
    else
      for (const { feature, mean, deviation } of (
        await buildDesign({ ...handed, columns: [column] }, examples, job)
      ).terms)
        derivations.push({
          input,
          map: input < preparedCount ? feature.encode : (cell) => (feature.encode!(cell) - mean) / deviation,
        });
  }
  return derivations;
}

export interface TrainingSet {
  /** The goal's rows, in the script's order. */
  readonly rows: Int32Array;
  readonly coding: Coding;
  /** For each column of a sample, the columns that it is made from, and whether it is a number of its own. */
  readonly origins: readonly { readonly sources: readonly string[]; readonly isNumber: boolean }[];
  /** The columns whose preparation by the script cannot be replayed. */
  readonly lost: readonly string[];
  /** Whether the script has sample weights, and whether those are known. */
  readonly weights?: 'known' | 'unknown';
  /** Some rows of the file, whose raw columns go through `change` first. */
  sampleOf(rows: Int32Array, change?: (column: Column) => Column): Sample;
  /** A model of such samples, as one of the raw columns. */
  bind(model: Model): Binding;
}

export async function trainingSetOf(
  audit: OpenAudit,
  features: Table,
  goal: Goal,
  family: Family,
  job: Job,
): Promise<TrainingSet> {
  const [data, { classCount }] = [await audit.data(), goal];
  const { replayed, inputs, lost, sources } = inputsOf(audit, data, features);
  const isWanted = new Uint8Array(goal.target.length);
  for (const row of goal.rows) isWanted[row] = +!Number.isNaN(goal.target[row]);
  // Seeded draws pick rows by their places, so the script's order counts.
  const ordered = replayed?.trainedOn?.filter((row) => isWanted[row]);
  const rows = ordered?.length ? ordered : goal.rows.filter((row) => isWanted[row]);

  const derived = features.columns.filter(({ name }) => !findColumn(data.withIndex, name));
  const whole = { ...data.withIndex, columns: [...data.withIndex.columns, ...derived] };
  const handedOf = (some: Int32Array, table: Table): Table => ({
    rowCount: some.length,
    columns: inputs.map(({ column, derive, map }) => {
      const own = takeColumnRows(derive?.(table) ?? requireColumn(table, column, 'a feature'), some);
      return map ? mapColumn(own, map) : own;
    }),
  });
  const handed = handedOf(rows, whole);
  // An encoder may leave gaps only in the rows that it was not fitted on.
  const hasGaps = family.takesGaps
    ? []
    : handedOf(data.kept ?? countTo(whole.rowCount), whole).columns.map(
        (column) => column.kind === 'numeric' && !column.values.every(Number.isFinite),
      );
  const encoding = await encodingOf(handed, hasGaps, inputs.length - lost.length, family, job);
  const own = replayed?.training(false).weights;
  const weights = goal.weights ?? (own === 'unknown' ? undefined : own);
  const label = data.replayed?.label ?? requireColumn(data.table, audit.spec.label!, 'the label');
  const cells = Array.from({ length: classCount }, (_, code) => cellAt(label, goal.target.indexOf(code)));
  const isFlag = encoding.map(({ input }) => inputs[input].level !== undefined);
  return {
    rows,
    coding: {
      classes: cells.map(String),
      second: +(classCount === 2 && compareCells(cells[0], cells[1]) < 0),
      isFlag,
    },
    origins: encoding.map(({ input }, at) => ({
      sources: sources[input],
      isNumber: !isFlag[at] && handed.columns[input].kind === 'numeric',
    })),
    lost: replayed ? lost : [],
    weights: own && (own === 'unknown' ? own : 'known'),
    sampleOf(some, change) {
      const table = change ? { ...whole, columns: whole.columns.map(change) } : whole;
      const { columns } = applyDerivations(
        encoding,
        some === rows && !change ? handed : handedOf(some, table),
      );
      return {
        columns: columns.map((column) => requireNumbers(column, 'a feature')),
        target: pick(goal.target, some),
        weights: weights && pick(weights, some),
        classCount,
      };
    },
    bind(model) {
      const types = handed.columns.map((column): ModelInput =>
        column.kind === 'numeric' ? { type: 'number' } : { type: 'category', categories: column.levels },
      );
      const fed = { table: whole, rows: data.kept, notes: [], refusals: [], available: inputs, inputs };
      return bindThroughRecipe(withPreprocessing(model, types, encoding), whole, fed)!;
    },
  };
}

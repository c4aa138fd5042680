// What a model gave for some rows, and which of the run's metric calls and variables hold decisions made of that.
import { likeliest } from '../fairness/outcomes';
import { groupedBy } from '../maps';
import { cellAt, takeColumnRows, type Column } from '../table/table';
import { ranksOf } from './dependence';
import {
  copiedRows,
  siteKey,
  type Frame,
  type MetricEvent,
  type ScoringEvent,
  type VariablesEvent,
} from './recording';
import { areEqual, rowKeys } from './row-keys';

export type Task = 'binary' | 'classes' | 'quantity';

/** Whole numbers with more distinct values than this are amounts. */
const MOST_NUMBERED_CLASSES = 20;

const numeric = (values: ArrayLike<number>, name = ''): Column => ({
  kind: 'numeric',
  name,
  values: Float64Array.from(values),
});

function likeliestOf(columns: readonly Column[], rowCount: number): Int32Array {
  const width = columns.length;
  const cells = new Float64Array(rowCount * width).map(
    (_, at) => +cellAt(columns[at % width], Math.floor(at / width)),
  );
  return likeliest(cells, width);
}

/** A label as one column, though it was one-hot encoded. Undefined for several labels at once. */
export function labelIn(frame: Frame | undefined): Column | undefined {
  if (!frame || frame.columns.length < 2) return frame?.columns.at(0);
  const sumAt = (row: number) => frame.columns.reduce((sum, column) => sum + +cellAt(column, row), 0);
  const chosen = likeliestOf(frame.columns, copiedRows(frame));
  return chosen.every((at, row) => sumAt(row) === 1 && cellAt(frame.columns[at], row) === 1)
    ? numeric(chosen)
    : undefined;
}

export function taskOf(label: Column): Task {
  const { count } = ranksOf(label);
  if (count <= 2) return 'binary';
  const isAmount =
    label.kind === 'numeric' && (count > MOST_NUMBERED_CLASSES || label.values.some((value) => value % 1));
  return isAmount ? 'quantity' : 'classes';
}

/** One row for each of a column's values, ascending, which is the order that models give their classes. */
export function distinctCells(column: Column): Column {
  const { ranks, count } = ranksOf(column);
  const rowOf = new Int32Array(count + 1).fill(-1);
  for (let row = 0; row < ranks.length; row++) rowOf[ranks[row] + 1] = row;
  return takeColumnRows(
    column,
    rowOf.subarray(1).filter((row) => row >= 0),
  );
}

/** Each cell's place among `classes`; undefined if any is none of them. */
export function classCodes(column: Column, classes: Column): Int32Array | undefined {
  const known = rowKeys([classes]);
  const codes = Int32Array.from(rowKeys([column]), (key) => known.indexOf(key));
  return codes.includes(-1) ? undefined : codes;
}

export interface Outputs {
  /** A quantity, or a score that rises with the second of two classes. */
  readonly scores?: Float64Array;
  /** Whether `scores` come from `decision_function`, which the model may turn into probabilities. */
  readonly areMargins?: boolean;
  /** Each row's class by the model's own `predict`. */
  readonly predicted?: Int32Array;
  /** Of more than two classes, the one with the highest score. */
  readonly likeliest?: Int32Array;
}

function secondClassScores([first, second]: readonly Column[]): Float64Array | undefined {
  if (first.kind !== 'numeric' || second?.kind === 'category') return undefined;
  if (!second) return first.values;
  const areShares = second.values.every((value, row) => Math.abs(value + first.values[row] - 1) < 1e-4);
  return areShares
    ? second.values
    : second.values.map((value, row) => 1 / (1 + Math.exp(first.values[row] - value)));
}

/** From the latest call of each method on the same rows. */
export function outputsOf(
  scorings: readonly ScoringEvent[],
  task: Task,
  classes: Column | undefined,
): Outputs {
  let found: Outputs = {};
  const areMargins = ({ method }: ScoringEvent) => method === 'decision_function';
  for (const scoring of scorings.toSorted((a, b) => +areMargins(b) - +areMargins(a))) {
    const { outputs, inputs, method } = scoring;
    const aligned = outputs && alignedWith(inputs, outputs);
    if (!aligned?.length) continue;
    const predicted =
      method === 'predict' && aligned.length === 1 && classes && classCodes(aligned[0], classes);
    if (predicted) found = { ...found, predicted };
    else if (task === 'classes' && aligned.length > 2)
      found = { ...found, likeliest: likeliestOf(aligned, copiedRows(inputs)) };
    else if (aligned.length <= (task === 'binary' ? 2 : 1))
      found = { ...found, scores: secondClassScores(aligned), areMargins: areMargins(scoring) };
  }
  return found;
}

/** A frame's columns at the rows that were copied of `inputs`. Undefined if it has other rows, or lacks some of those. */
export function alignedWith(inputs: Frame, frame: Frame): readonly Column[] | undefined {
  if (frame.rowCount !== inputs.rowCount || (frame.rows && !inputs.rows)) return undefined;
  const placeOf = frame.rows && new Map(Array.from(frame.rows, (row, at) => [row, at]));
  const rows = placeOf ? inputs.rows!.map((row) => placeOf.get(row) ?? -1) : inputs.rows;
  return rows?.includes(-1)
    ? undefined
    : frame.columns.map((column) => (rows ? takeColumnRows(column, rows) : column));
}

/** The highest score that is turned down and the lowest that is not, if a cut-off between them gives these decisions. */
export function gapBetween(
  scores: Float64Array,
  decided: ArrayLike<number>,
): { below: number; above: number } | undefined {
  let [below, above] = [-Infinity, Infinity];
  scores.forEach((score, row) => {
    if (decided[row] === 1) above = Math.min(above, score);
    else below = Math.max(below, score);
  });
  return below < above ? { below, above } : undefined;
}

/** The cut-off of fewest digits in a gap, which is likely the script's own. */
export function roundestIn({ below, above }: { below: number; above: number }, usual: number): number {
  if (below < usual && usual <= above) return usual;
  if (!Number.isFinite(above - below))
    return Number.isFinite(above) ? above : below + Math.max(1e-9, Math.abs(below) * 1e-9);
  for (let digits = 1; digits <= 17; digits++) {
    const rounded = Number(((below + above) / 2).toPrecision(digits));
    // `score > 0.3`, where some scores are exactly that.
    const cutoff = rounded === below ? below + Math.min(1e-9, (above - below) / 2) : rounded;
    if (cutoff > below && cutoff <= above) return cutoff;
  }
  return above;
}

/** The decisions in a column, if it is the model's own or a cut of its scores. */
function decisionsIn(column: Column, outputs: Outputs, task: Task): Int32Array | undefined {
  const { ranks, count } = ranksOf(column);
  const own = outputs.predicted ?? outputs.likeliest;
  const isRenaming = (codes: Int32Array) => {
    const renamed = new Map(Array.from(codes, (code, row) => [code, ranks[row]]));
    return renamed.size === count && codes.every((code, row) => renamed.get(code) === ranks[row]);
  };
  if (own && isRenaming(own)) return own;
  const { scores } = outputs;
  if (task !== 'binary' || count !== 2 || !scores || ranks.includes(-1)) return undefined;
  return [ranks, ranks.map((rank) => 1 - rank)].find((decided) => gapBetween(scores, decided));
}

/** Whether a column is the scores on some scale. */
function risesWith(column: Column, scores: Float64Array | undefined): boolean {
  if (!scores || column.kind !== 'numeric' || ranksOf(column).count <= 2) return false;
  const order = Int32Array.from(scores.keys()).sort((a, b) => scores[a] - scores[b]);
  return order.every((row, at) => at === 0 || column.values[row] >= column.values[order[at - 1]] - 1e-6);
}

/** A metric call that was handed a model's outputs. */
export interface Judging {
  readonly metric: MetricEvent;
  readonly truth?: Column;
  readonly decided?: Int32Array;
}

export function judgingOf(
  metric: MetricEvent,
  inputs: Frame,
  outputs: Outputs,
  task: Task,
): Judging | undefined {
  const [label, given] = [metric.label, metric.outputs].map((frame) => alignedWith(inputs, frame));
  if (!label?.length || !given?.length) return undefined;
  // Scripts often hand the two over the wrong way round.
  for (const [truths, made] of [
    [label, given],
    [given, label],
  ]) {
    const column = made.length > 2 ? numeric(likeliestOf(made, copiedRows(inputs))) : made.at(-1)!;
    const decided = decisionsIn(column, outputs, task);
    if (decided || risesWith(column, outputs.scores))
      return { metric, decided, truth: labelIn({ rowCount: copiedRows(inputs), columns: truths }) };
  }
  return undefined;
}

/** Where a set of decisions was seen. With neither, they are what `predict` returned. */
export interface Decisions {
  readonly decided: Int32Array;
  readonly metric?: MetricEvent;
  readonly variable?: string;
}

export function decisionVariables(
  event: VariablesEvent | undefined,
  inputs: Frame,
  outputs: Outputs,
  task: Task,
): Decisions[] {
  return (event?.variables ?? []).flatMap(({ name, frame }) =>
    // A tree's scores may follow one of its own inputs exactly.
    (frame.columns.length > 1 && frame.columns.length === inputs.columns.length
      ? []
      : (alignedWith(inputs, frame) ?? [])
    ).flatMap((column) => {
      const isInput = inputs.columns.some((input) => areEqual(ranksOf(input).ranks, ranksOf(column).ranks));
      const decided = isInput ? undefined : decisionsIn(column, outputs, task);
      return decided
        ? { decided, variable: frame.columns.length > 1 ? `${name}["${column.name}"]` : name }
        : [];
    }),
  );
}

const distinct = (all: readonly Decisions[]) =>
  all.filter(({ decided }, at) => all.findIndex((other) => areEqual(other.decided, decided)) === at);

/**
 * The decisions that the script means; several where that cannot be told. Scripts report on the default beside the
 * cut-off that they mean to use, so the default gives way. A line that tries many cut-offs means none of them.
 */
export function settleDecisions(
  judgings: readonly Judging[],
  variables: readonly Decisions[],
  { predicted, scores }: Outputs,
) {
  const byLine = [
    ...groupedBy(
      judgings.flatMap(({ metric, decided }) => (decided ? { metric, decided } : [])),
      ({ metric }) => siteKey(metric),
    ).values(),
  ];
  const firm = byLine.filter((calls) => distinct(calls).length === 1).flat();
  const swept = byLine.filter((calls) => distinct(calls).length > 1).flat();
  const usual = scores?.some((score) => score < 0 || score > 1) ? 0 : 0.5;
  const isDefault = ({ decided }: Decisions) => {
    const gap = scores && gapBetween(scores, decided);
    return (predicted && areEqual(decided, predicted)) || (gap && gap.below <= usual && usual <= gap.above);
  };
  const others = (all: readonly Decisions[]) => distinct(all.filter((each) => !isDefault(each)));
  // A sweep leaves its last try in a variable.
  const kept = variables.filter(({ decided }) => !swept.some((each) => areEqual(each.decided, decided)));
  const own: Decisions[] = predicted ? [{ decided: predicted }] : [];
  const tiers = [others(firm), firm.slice(-1), others(kept), own, kept.slice(-1), distinct(swept)];
  const chosen = tiers.find(({ length }) => length > 0) ?? [];
  return {
    chosen,
    isDefault: chosen.every(isDefault),
    besides: chosen[0]?.metric && isDefault(chosen[0]) ? others(kept) : [],
  };
}

// Sets rows against baselines one pair at a time. The trees are dealt into slots, and each slot of a draw may
// have a pair of its own, so that one pass over the forest averages over many people.

import { inOrder, type Job } from '../../../job';
import { takeRows, type Table } from '../../../table/table';
import { lookahead, runTask, workOn } from './dispatch';
import type { Forest } from './forest';
import { attributionWidth, compareTask } from './tasks';

/** Rough processor cycles for each leaf that a walk reaches, and for fetching a pair's cells. */
const LEAF_CYCLES = 80;
const PAIR_CYCLES = 800;
const COLUMN_CYCLES = 12;
const PILOT_DRAWS = 8;
/** A task's rows and its results each hold at most this many numbers. */
const MOST_TASK_CELLS = 2 ** 22;
const MOST_TASK_CYCLES = 2e9;

export interface Pace {
  readonly slots: number;
  /** Rough processor cycles for one draw. */
  readonly cycles: number;
}

/** Draws × slots indices. Without a background, baselines are seeds for coins. */
export interface Pairing {
  readonly rows: Int32Array;
  readonly baselines: Int32Array;
}

/** Counts the leaves that a few pairs reach, and makes as many slots as keep fetching to a quarter of the work. */
export async function paceOf(forest: Forest, rows: Table, background: Table | undefined, job: Job) {
  const spread = (offset: number) =>
    new Int32Array(PILOT_DRAWS).map((_, draw) => ((draw + offset) * rows.rowCount) / PILOT_DRAWS);
  const pairing = { rows: spread(0), baselines: spread(0.5).reverse() };
  const input = taskInput(forest, { rows, background }, pairing, { slots: 1, cycles: 0 }, false, job);
  const walking = (LEAF_CYCLES * (await compareTask.run(input, job)).leaves) / PILOT_DRAWS;
  const fetching = PAIR_CYCLES + COLUMN_CYCLES * forest.packed.columns.length;
  const slots = Math.max(1, Math.min(Math.floor(walking / (3 * fetching)), forest.trees.length));
  return { slots, cycles: walking + slots * fetching };
}

interface Sides {
  readonly rows: Table;
  readonly background?: Table;
}

/** Draws × `attributionWidth`: each draw's sum, over the slots, of its row's values against its baseline. */
export async function compareDraws(
  forest: Forest,
  sides: Sides,
  { rows, baselines }: Pairing,
  pace: Pace,
  pairs: boolean,
  wholeJob: Job,
): Promise<Float64Array> {
  const { slots, cycles } = pace;
  const drawCount = rows.length / slots;
  const width = attributionWidth(forest.playerCount, pairs);
  const mostRows = MOST_TASK_CELLS / forest.packed.columns.length;
  const tablesFit = Math.max(sides.rows.rowCount, sides.background?.rowCount ?? 0) <= mostRows;
  const most = Math.min(
    MOST_TASK_CYCLES / cycles,
    MOST_TASK_CELLS / width,
    tablesFit ? Infinity : mostRows / (2 * slots),
  );
  const taskCount = Math.ceil(drawCount / Math.max(most, 1));
  const job = taskCount > 1 ? wholeJob : { ...wholeJob, pool: undefined };
  const steps = Array.from({ length: taskCount }, (_, task) => () => {
    const [from, to] = [task, task + 1].map((at) => slots * Math.floor((at * drawCount) / taskCount));
    const part = { rows: rows.subarray(from, to), baselines: baselines.subarray(from, to) };
    return runTask(compareTask, taskInput(forest, sides, part, pace, pairs, job), job);
  });
  const draws = new Float64Array(drawCount * width);
  let filled = 0;
  for await (const { values } of inOrder(steps, lookahead(job))) {
    draws.set(values, filled);
    job.progress((filled += values.length) / draws.length);
    await job.checkpoint();
  }
  return draws;
}

function taskInput(forest: Forest, sides: Sides, pairing: Pairing, pace: Pace, pairs: boolean, job: Job) {
  /** Each row that is used is encoded once. */
  const side = (table: Table, chosen: Int32Array) => {
    const placeOf = new Int32Array(table.rowCount);
    const used: number[] = [];
    const places = chosen.map((row) => (placeOf[row] ||= used.push(row)) - 1);
    const { columns, rowCount } = workOn(forest, takeRows(table, Int32Array.from(used)), job);
    return { columns, rowCount, places };
  };
  return {
    ...pace,
    model: forest.model,
    playerCount: forest.playerCount,
    treeCount: forest.trees.length,
    pairs,
    rows: side(sides.rows, pairing.rows),
    baselines: sides.background
      ? side(sides.background, pairing.baselines)
      : { columns: undefined, rowCount: 0, places: pairing.baselines.slice() },
  };
}

import { namesSplit, namesTime } from '../roles/parts';
import { countTo, rowsWhere } from '../stats/indices';
import { isMissing } from '../table/cells';
import { cellAt, type Table } from '../table/table';
import { lineage, passing, rowsAtMost } from './lineage';
import { realTestRows } from './made-up';
import { stepsBehind, type Step } from './recipe';
import type { Replayer } from './replayer';
import { testsOf, withoutRows } from './rows';
import { attempt, Unreplayable } from './unreplayable';

export interface Population {
  /** The raw rows that survive those of the script's filters that we can replay, ascending. */
  rows: Int32Array;
  /** Those of them that the script kept from the model, ascending. */
  heldOut?: Int32Array;
  /** The model learnt from rows that were made up out of held-out ones. */
  isLeaked?: boolean;
  /** Why `heldOut` is absent, as a phrase. */
  heldOutUnknown?: string;
  /** Set when the model is known to have learnt from all of `rows`. */
  trainsOnAll?: boolean;
  /** A step that may remove further rows and cannot be replayed, as a phrase. */
  unreplayed?: string;
}

const TRAINS_ON_ALL = { heldOutUnknown: 'the script trains on every row', trainsOnAll: true };

/** Where in the chain the training rows part from the others: the first split, or else the last cut by hand. */
function partingPoint(chain: readonly Step[], steps: readonly Step[]): number {
  const cuts = (step: Step) =>
    step.op === 'slice' || (step.op === 'sample' && !('share' in step.size && step.size.share === 1));
  const split = chain.findIndex(({ op }) => ['split', 'fold', 'subset', 'stack'].includes(op));
  return split >= 0
    ? split
    : chain.findLastIndex((step) => cuts(step) || (step.op === 'without' && cuts(steps[step.args[1]])));
}

/** What a test's own words say of it: that it picks the training part, or keeps the earlier rows. */
function purposeOf(test: number, steps: readonly Step[]): 'split' | 'earlier' | undefined {
  const behind = (step: number) =>
    stepsBehind(step, steps, ({ op }) => op !== 'statistic').map((at) => steps[at]);
  const calls = behind(test).flatMap((step) => (step.op === 'call' ? step.name : []));
  if (calls.length === 2 && calls.includes('isMissing')) return undefined;
  const marksParts = (step: Step) =>
    step.op === 'draw' ||
    step.op === 'member' ||
    step.op === 'split' ||
    (step.op === 'column' && namesSplit(step.name)) ||
    (step.op === 'constant' && /^(train|test|val)(ing|id|idation)?$/i.test(String(step.value)));
  if (behind(test).some(marksParts)) return 'split';
  const isTime = behind(test).some(
    (step) => step.op === 'date' || (step.op === 'column' && namesTime(step.name)),
  );
  const bounds = calls.filter((name) => /^[<>]=?$/.test(name));
  return isTime && bounds.length === 1 && bounds[0].startsWith('<') !== calls.includes('not')
    ? 'earlier'
    : undefined;
}

/** Tells the script's cleaning, which holds for everyone, from its choice of training rows. */
export class Parting {
  private readonly indices: readonly number[];
  private readonly chain: readonly Step[];
  /** The tests of each step of the chain. */
  private readonly tests: readonly (readonly number[])[];
  /** The rows that the model may have learnt from. */
  private readonly seen: Int32Array;
  /** Rows that the script scores and that the model cannot have seen, in the order of scoring. */
  private readonly tested: readonly { step: number; rows: Int32Array }[];
  /** The tests that some of those rows fail. */
  private readonly trainingOnly: Set<number>;

  constructor(private readonly replayer: Replayer) {
    const { steps, rows, earlierRows = [], scored = [] } = replayer.recipe;
    this.indices = lineage(rows, replayer);
    this.chain = this.indices.map((index) => steps[index]);
    this.tests = this.chain.map(({ op, args }) => (op === 'filter' ? testsOf(args[1], replayer) : []));
    this.seen = this.union([rows, ...earlierRows].map((step) => rowsAtMost(step, replayer)));
    this.tested = (this.tests.flat().length === 0 ? [] : scored)
      .map((step) => ({ step, rows: rowsAtMost(step, replayer) }))
      .filter(({ rows: own }) => own.length > 0 && this.isUnseen(own));
    this.trainingOnly = new Set(
      this.tests.flat().filter((test) => this.tested.some(({ rows: own }) => this.rejectsAny(test, own))),
    );
  }

  population(): Population {
    const split = partingPoint(this.chain, this.replayer.recipe.steps);
    const early = split < 0 ? undefined : this.byMask(split, false);
    // Rows that lack a label are scored to decide on them, and the split gives the better test.
    if (early && this.hasLabels(early.heldOut)) return early;
    const parted = split < 0 ? this.unparted() : this.bySplit(split);
    return parted.heldOut ? parted : (this.byMask(this.chain.length, split < 0) ?? parted);
  }

  /**
   * Those of some rows of a table that the script's cleaning keeps. A test that would leave none of them, or that
   * keeps only earlier rows, chose the training rows.
   */
  survivors(table: Table, among = countTo(table.rowCount)): Int32Array {
    const { steps } = this.replayer.recipe;
    return this.tests.flat().reduce((rows, test) => {
      if (this.trainingOnly.has(test) || purposeOf(test, steps)) return rows;
      const kept = passing(rows, [test], this.replayer, table);
      return kept.length > 0 ? kept : rows;
    }, among);
  }

  private union(parts: readonly Int32Array[]): Int32Array {
    const isIn = new Uint8Array(this.replayer.table.rowCount);
    for (const part of parts) for (const row of part) isIn[row] = 1;
    return rowsWhere(isIn.length, (row) => isIn[row] === 1);
  }

  private isUnseen(rows: Int32Array): boolean {
    return withoutRows(rows, this.seen, this.replayer).length === rows.length;
  }

  private rejectsAny(test: number, rows: Int32Array): boolean {
    return passing(rows, [test], this.replayer).length < rows.length;
  }

  private hasLabels(rows: Int32Array): boolean {
    const { label } = this.replayer.recipe;
    const cells = label === undefined ? undefined : attempt(() => this.replayer.cells(label));
    return !cells || cells instanceof Unreplayable || rows.some((row) => !isMissing(cellAt(cells, row)));
  }

  /** A script that cleans after splitting cleans both parts, unless it is seen to score rows that fail the test. */
  private cleaned(rows: Int32Array, from: number, except: readonly number[] = []): Int32Array {
    const tests = this.tests
      .slice(from)
      .flat()
      .filter((test) => !this.trainingOnly.has(test) && !except.includes(test));
    return passing(rows, tests, this.replayer).toSorted();
  }

  private failure(step: number): string | undefined {
    const rows = attempt(() => this.replayer.rows(step));
    return rows instanceof Unreplayable ? rows.message : undefined;
  }

  private unparted(): Population {
    const unreplayed = this.failure(this.replayer.recipe.rows);
    return unreplayed === undefined
      ? { rows: this.seen, ...TRAINS_ON_ALL }
      : { rows: this.seen, heldOutUnknown: `we cannot replay ${unreplayed}`, unreplayed };
  }

  private bySplit(at: number): Population {
    const { replayer } = this;
    const [parting, before] = [this.chain[at], rowsAtMost(this.indices[at - 1], replayer)];
    const rows = this.cleaned(before, at);
    const unreplayed = this.failure(this.indices[at - 1]);
    if (unreplayed !== undefined)
      return { rows, heldOutUnknown: `we cannot replay ${unreplayed}`, unreplayed };
    if (parting.op === 'subset' && parting.adds === 'only' && at === this.chain.length - 1)
      return { rows, ...TRAINS_ON_ALL };
    if (parting.op === 'subset') {
      const real = attempt(() => realTestRows(parting, this.chain.at(at + 1), replayer));
      return real instanceof Int32Array
        ? { rows, heldOut: this.cleaned(real, at), isLeaked: true }
        : { rows, heldOutUnknown: parting.why };
    }
    const part = attempt(() => replayer.rows(this.indices[at]));
    // The other part of the split may be what the model learnt from earlier, so all that it saw is taken out.
    const others =
      part instanceof Unreplayable || replayer.recipe.earlierRows
        ? withoutRows(before, this.seen, replayer)
        : (part.other ?? withoutRows(before, part.rows, replayer));
    const heldOut = this.cleaned(others, at);
    if (heldOut.length > 0) return { rows, heldOut };
    const cause = [this.indices[at], ...(replayer.recipe.earlierRows ?? [])]
      .map((step) => this.failure(step))
      .find(Boolean);
    return cause === undefined
      ? { rows, ...TRAINS_ON_ALL }
      : { rows, heldOutUnknown: `we cannot replay ${cause}` };
  }

  /** The last part that the script scores among those that a test keeps from training. It may score that piece by piece. */
  private testedPart(tests: readonly number[]) {
    const kept = this.tested.filter(({ rows }) => tests.some((test) => this.rejectsAny(test, rows)));
    const partOf = ({ step }: (typeof kept)[number]) =>
      lineage(step, this.replayer).find((index) => this.isUnseen(rowsAtMost(index, this.replayer)));
    const pieces = kept.filter((piece) => partOf(piece) === partOf(kept.at(-1)!));
    return { heldOut: this.union(pieces.map(({ rows }) => rows)), unreplayed: this.failure(pieces[0].step) };
  }

  /** A filter before the place `end` that parts the rows, by what the script scores or else by what the filter says. */
  private byMask(end: number, isOnlyCut: boolean): (Population & { heldOut: Int32Array }) | undefined {
    const { replayer } = this;
    const firstWhere = (isParting: (test: number) => boolean) =>
      this.tests.slice(0, end).findIndex((tests) => tests.some(isParting));
    const before = (at: number) => rowsAtMost(this.indices[at - 1], replayer);
    const shown = firstWhere((test) => this.trainingOnly.has(test));
    if (shown >= 0) {
      const part = this.testedPart(this.tests[shown]);
      return { ...part, rows: this.union([this.cleaned(before(shown), shown), part.heldOut]) };
    }
    // Ahead of a split, keeping the earlier rows is more often cleaning, as of loans too young to judge.
    const parts = (test: number) => {
      const purpose = purposeOf(test, replayer.recipe.steps);
      return purpose === 'split' || (purpose === 'earlier' && isOnlyCut);
    };
    const at = firstWhere(parts);
    if (at < 0) return undefined;
    const masks = this.tests[at].filter(parts);
    const rows = this.cleaned(before(at), at, masks);
    const heldOut = withoutRows(
      withoutRows(rows, passing(rows, masks, replayer), replayer),
      this.seen,
      replayer,
    );
    return heldOut.length > 0 ? { rows, heldOut, unreplayed: this.failure(this.indices[at - 1]) } : undefined;
  }
}

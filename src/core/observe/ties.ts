// Follows people through a run. Indexes, orders and positions only suggest who a frame's rows are: a suggestion counts
// once the frame's values bear it out.
import { remember } from '../maps';
import { distinctIn } from '../stats/distinct';
import { countTo } from '../stats/indices';
import { cellAt, columnLength, findColumn, type Cell, type Column } from '../table/table';
import { joinByValues, narrowTwins } from './join';
import { NOBODY, SYNTHETIC, Twins, type Tie } from './people';
import type { Population } from './populations';
import type { Frame, ResamplingEvent, RunEvent } from './recording';
import { areEqual, haveSameRows, keysOf, matchKeys } from './row-keys';
import { supportFor } from './verify';

/** Of the orders and lists of positions that a long run piles up, the latest that are tried. */
const MOST_TRIED = 40;

type Labels = (label: Cell) => number | undefined;

const countOf = (tie: Tie, test: (who: number) => boolean) => tie.reduce((sum, who) => sum + +test(who), 0);

function addDistinct(all: Int32Array[], next: Int32Array): void {
  const earlier = all.findIndex((each) => areEqual(each, next));
  if (earlier >= 0) all.splice(earlier, 1);
  all.push(next);
}

/** Looks labels up in a column, unless two of its rows share one. */
function labelsOf(column: Column, tie: Tie): Labels {
  if (column.kind === 'numeric' && areEqual(column.values, countTo(tie.length)))
    return (label) => (typeof label === 'number' ? tie[label] : undefined);
  let personOf: Map<Cell, number> | undefined;
  return (label) => {
    personOf ??= new Map(Array.from(tie, (who, row) => [cellAt(column, row), who]));
    return personOf.size === columnLength(column) ? personOf.get(label) : undefined;
  };
}

export class Ties {
  readonly twins: Twins;
  private readonly tied = new Map<Frame, Tie>();
  /** Sequences of people that the run has held. */
  private readonly orders: Tie[] = [];
  private readonly positions: Int32Array[] = [];
  private readonly indexes: Labels[] = [];
  private readonly keyColumns = new Map<Column, Labels>();

  constructor(readonly population: Population) {
    const { table, parts } = population;
    this.twins = new Twins(table.rowCount);
    for (const { frame, start } of parts) {
      const tie = frame.rows
        ? new Int32Array(frame.rowCount).fill(NOBODY)
        : countTo(frame.rowCount).map((row) => start + row);
      frame.rows?.forEach((row, at) => (tie[row] = start + at));
      this.settle([frame], tie);
      if (frame.index) this.indexes.push(labelsOf(frame.index, tie));
    }
    if (!population.isSampled) addDistinct(this.orders, countTo(table.rowCount));
  }

  of(frame: Frame | undefined): Tie | undefined {
    return frame && this.tied.get(frame);
  }

  follow(event: RunEvent): void {
    switch (event.kind) {
      case 'rows':
        return void this.tie(event.frames);
      case 'fit':
      case 'scoring':
        return void this.tie([event.inputs, event.label].filter((frame) => frame !== undefined));
      case 'positions':
        return event.lists.forEach((list) => addDistinct(this.positions, list));
      case 'resampling':
        return this.settle(event.result, this.resampled(event));
      case 'split': {
        const whole = this.tie(event.frames);
        for (const { positions, frames } of event.parts) {
          this.settle(frames, whole && positions.map((row) => whole[row]));
          if (!whole) addDistinct(this.positions, positions);
        }
      }
    }
  }

  /** For frames that are row for row with the first. Undefined where no tie can be verified. */
  tie(given: readonly Frame[]): Tie | undefined {
    const frames = given.filter(({ rowCount }) => rowCount === given[0].rowCount);
    if (frames.length === 0) return undefined;
    const ways = [() => this.asCopy(frames), () => this.bestOf(frames, this.suggestions(frames))];
    const [first, second] = frames.some(({ index }) => index) ? ways.reverse() : ways;
    const tie = this.of(frames[0]) ?? first() ?? second() ?? this.byValues(frames);
    this.settle(frames, tie);
    return tie;
  }

  private settle(frames: readonly Frame[], tie: Tie | undefined): void {
    if (!tie) return;
    for (const frame of frames) this.tied.set(frame, tie);
    addDistinct(this.orders, tie);
  }

  /** The tie of earlier frames with the very same cells, if they agree. Beside inputs, a label is too weak a likeness. */
  private asCopy([frame]: readonly Frame[]): Tie | undefined {
    if (frame.columns.length === 0) return undefined;
    const ties = [...this.tied].flatMap(([other, tie]) => (haveSameRows(frame, other) ? [tie] : []));
    return ties.length === 0 ? undefined : this.agreed(ties);
  }

  /** Of ties that are equally well borne out, the surest; and where those differ, twins. */
  private agreed(ties: readonly Tie[]): Tie {
    if (ties.length === 1) return ties[0];
    const counts = ties.map((tie) => countOf(tie, (who) => who === SYNTHETIC || this.twins.isCertain(who)));
    const best = ties.filter((_, at) => counts[at] === Math.max(...counts));
    return best.every((tie) => areEqual(tie, best[0]))
      ? best[0]
      : best[0].map((_, row) => this.twins.oneOf(best.map((tie) => tie[row])));
  }

  private bestOf(frames: readonly Frame[], suggestions: Iterable<Tie | undefined>): Tie | undefined {
    const distinct: Tie[] = [];
    for (const tie of suggestions) if (tie) addDistinct(distinct, tie);
    const support = distinct.map((tie) => supportFor(frames, tie, this.twins, this.population.table));
    const most = Math.max(0, ...support);
    return most === 0 ? undefined : this.agreed(distinct.filter((_, at) => support[at] === most));
  }

  private *suggestions(frames: readonly Frame[]): Generator<Tie | undefined> {
    const [{ rowCount }] = frames;
    const orders = this.orders.filter(
      (_, at, all) => at <= this.indexes.length || at >= all.length - MOST_TRIED,
    );
    const through = (personAt: (row: number) => number | undefined) => {
      const tie = new Int32Array(rowCount);
      for (let row = 0; row < rowCount; row++) {
        const who = personAt(row);
        if (who === undefined) return undefined;
        tie[row] = who;
      }
      return tie;
    };
    const index = frames.find((frame) => frame.index)?.index;
    if (index) {
      const key = index.name ? findColumn(this.population.table, index.name) : undefined;
      const byKey = key && remember(this.keyColumns, key, () => labelsOf(key, countTo(columnLength(key))));
      for (const labels of [...this.indexes, ...(byKey ? [byKey] : [])])
        yield through((row) => labels(cellAt(index, row)));
      // An index that was reset counts along one of the orders.
      if (index.kind === 'numeric')
        for (const order of orders) yield through((row) => order[index.values[row]]);
    }
    const ends = (list: Int32Array) =>
      list.length < rowCount ? [] : [list.subarray(0, rowCount), list.subarray(-rowCount)];
    for (const order of orders) yield* ends(order);
    if (index) return;
    for (const picked of this.positions.slice(-MOST_TRIED).flatMap(ends))
      for (const order of orders) yield through((row) => order[picked[row]]);
  }

  private byValues(frames: readonly Frame[]): Tie | undefined {
    const { table, isSampled } = this.population;
    // An equal row that was not copied could be the true one.
    if (isSampled || frames.some(({ rows }) => rows)) return undefined;
    const among = this.amongEarlier(frames[0]);
    if (among) return narrowTwins(frames, among, this.twins, table);
    const joined = joinByValues(frames, table, this.twins);
    return this.bestOf(frames, [joined && narrowTwins(frames, joined, this.twins, table)]);
  }

  /** For rows that were picked or shuffled out of earlier frames. */
  private amongEarlier(frame: Frame): Tie | undefined {
    if (frame.columns.length < 2) return undefined;
    const keys = keysOf(frame);
    const distinct = distinctIn(keys);
    const sources = [...this.tied].flatMap(([other, tie]) => {
      if (other.rows || other.columns.length !== frame.columns.length) return [];
      const known = distinctIn(keysOf(other));
      const isWhole = known.count === distinct.count && other.rowCount <= frame.rowCount;
      return distinct.values.every((key) => known.codeOf(key) >= 0) ? { other, tie, isWhole } : [];
    });
    const whole = sources.filter(({ isWhole }) => isWhole);
    const ties = (whole.length > 0 ? whole : sources).map(({ other, tie }) =>
      this.twins.tieOf(matchKeys(keys, keysOf(other)), (row) => tie[row]),
    );
    if (ties.length === 0) return undefined;
    const known = new Map<string, number>();
    return ties[0].map((who, row) => {
      if (ties.every((tie) => tie[row] === who)) return who;
      const each = ties.map((tie) => tie[row]);
      return remember(known, each.join(), () => this.twins.oneOf(each));
    });
  }

  private resampled({ frames, result, positions }: ResamplingEvent): Tie | undefined {
    const before = this.tie(frames);
    if (!before || result.length === 0) return undefined;
    const [[given], [made]] = [frames, result];
    if (positions?.length === made.rowCount) return positions.map((row) => before[row]);
    const appended = new Int32Array(made.rowCount).map((_, row) => before[row] ?? SYNTHETIC);
    if (given.rows || made.rows) return this.bestOf(result, [appended]);
    if (areEqual(keysOf(made).subarray(0, given.rowCount), keysOf(given))) return appended;
    const matches = matchKeys(keysOf(made), keysOf(given));
    return this.twins
      .tieOf(matches, (row) => before[row])
      .map((who, row) => (matches[row].length > 0 ? who : SYNTHETIC));
  }
}

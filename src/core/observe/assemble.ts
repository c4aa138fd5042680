// From a model's tied rows to what an audit needs: who is audited, their label, and the raw columns behind its inputs.
import { InputError } from '../errors';
import { countTo, pick, rowsWhere } from '../stats/indices';
import { columnOf, mapColumn } from '../table/build';
import {
  cellAt,
  findColumn,
  requireColumn,
  takeColumnRows,
  type Cell,
  type Column,
  type Table,
} from '../table/table';
import { dependenceOf, effectOf, ranksOf, type Pairs } from './dependence';
import type { Feed } from './feed';
import type { Observed } from './observed';
import { alignedWith, classCodes, labelIn } from './outputs';
import { stackColumns } from './populations';
import { copiedRows, type Frame } from './recording';
import type { Roster } from './roster';
import type { Ties } from './ties';
import { recoder, traceColumn, type Trace } from './trace';
import { pairsOf } from './verify';
import type { View } from './views';

/** Some people's values of one quantity, from one frame. */
interface Values extends Pairs {
  readonly column: Column;
}

/** Pools values at these pairs: each person once, with the value from the last part that has them. */
function poolOf(parts: readonly Pairs[], peopleCount: number): (columns: readonly Column[]) => Values {
  const rowOf = new Int32Array(peopleCount).fill(-1);
  let row = 0;
  for (const { people } of parts) for (let i = 0; i < people.length; i++) rowOf[people[i]] = row++;
  const people = rowsWhere(rowOf.length, (who) => rowOf[who] >= 0);
  const at = pick(rowOf, people);
  return (columns) => {
    const taken = parts.map(({ at }, part) => ({
      column: takeColumnRows(columns[part], at),
      length: at.length,
    }));
    return { column: stackColumns(columns[0].name, taken), at, people };
  };
}

/** The table of people, which gains a column for each value that no single raw column explains. */
export class Assembly {
  private readonly added: Column[] = [];
  private readonly training?: { readonly frame: Frame; readonly pairs: Pairs };

  constructor(
    private readonly raw: Table,
    private readonly ties: Ties,
    private readonly view: View,
    private readonly roster: Roster,
  ) {
    const { inputs } = view.fit;
    const tie = ties.of(inputs);
    if (inputs && tie) this.training = { frame: inputs, pairs: pairsOf(inputs, tie, ties.twins) };
  }

  get table(): Table {
    return { ...this.raw, columns: [...this.raw.columns, ...this.added] };
  }

  /** The training rows whose inputs were copied. */
  get copiedTrainees(): Int32Array {
    return this.training?.pairs.people ?? new Int32Array();
  }

  /** Undefined where the inputs were too many to copy. */
  feed(): (Feed & { isAllTraced: boolean }) | undefined {
    const { columns, isSparse, isFloat32 } = this.view.inputs;
    if (columns.length === 0) return undefined;
    const training = this.training?.frame.columns.length === columns.length ? this.training : undefined;
    const pool = training && poolOf([training.pairs, this.roster], this.raw.rowCount);
    const values = columns.map((column, at) => {
      const audited = { ...this.roster, column };
      return pool ? [pool([training.frame.columns[at], column]), audited] : [audited];
    });
    const traces: (Trace | undefined)[] = [];
    // A script may scale its test rows apart from its training rows, and then the audited ones count.
    const trace = (at: number, beside: number) => {
      for (const each of values[at])
        traces[at] ??= traceColumn(each.column, each, this.raw, traces[beside]?.column);
    };
    for (const at of columns.keys()) trace(at, at - 1);
    for (const at of [...columns.keys()].reverse()) if (traces[at + 1]) trace(at, at + 1);
    const inputs = columns.map(({ name }, at) => ({
      name,
      ...(traces[at] ?? { column: this.add(name || `input ${at + 1}`, values[at][0]) }),
    }));
    return { inputs, isSparse, isFloat32, isAllTraced: traces.every(Boolean) };
  }

  /** Refuses where the labels that the run measured against are not those of the people whom we take the rows for. */
  label(): Pick<Observed, 'label' | 'labelAsTrained' | 'classes'> {
    const { fit, inputs, judgings, label, task, classes } = this.view;
    const given = label && alignedWith(inputs, label);
    const truths = [
      given && labelIn({ rowCount: copiedRows(inputs), columns: given }),
      ...judgings.map(({ truth }) => truth),
    ]
      .filter((column) => column !== undefined)
      .map((column) => ({ ...this.roster, column }));
    const [trainedOn, tie] = [labelIn(fit.label), this.ties.of(fit.inputs)];
    const learnt = trainedOn && tie && { ...pairsOf(fit.label!, tie, this.ties.twins), column: trainedOn };
    const first = learnt ?? truths.at(0);
    if (!first) return { classes };
    const cause = traceColumn(first.column, first, this.raw);
    const raw = cause && requireColumn(this.raw, cause.column, 'the label');
    const agreeing = truths.filter(
      (truth) => !raw || dependenceOf(effectOf(truth.column, truth.at), raw, truth.people),
    );
    if (truths.length > 0 && agreeing.length === 0)
      throw new InputError(
        `the labels that it was measured against are not those that "${raw!.name}" has for the same rows`,
      );
    if (raw && !cause.recoding) return { label: raw.name, classes };

    const sameCoding = agreeing.find(({ column }) => (classes ? classCodes(column, classes) : true));
    const parts = [first, ...(sameCoding ? [sameCoding] : [])];
    const all = poolOf(parts, this.raw.rowCount)(parts.map(({ column }) => column));
    const recoding =
      classes && raw && traceColumn(all.column, all, { ...this.raw, columns: [raw] })?.recoding;
    const words = recoding && wordsOfClasses(recoding.from, classCodes(recoding.to, classes));
    if (raw && recoding && (words || task === 'binary')) {
      const known = mapColumn(raw, recoder(recoding));
      return { label: raw.name, labelAsTrained: known, classes: words ?? classes };
    }
    // Outputs are on the scale that the model learnt, so only a label that was handed to it can be set against them.
    const learntOnly =
      task === 'quantity' &&
      raw &&
      learnt &&
      traceColumn(learnt.column, learnt, { ...this.raw, columns: [raw] })?.recoding;
    if (learntOnly) return { label: this.addColumn(mapColumn(raw, recoder(learntOnly))) };
    return { label: this.add(first.column.name || raw?.name || 'label', all), classes };
  }

  private add(name: string, { column, at, people }: Values): string {
    const cells = new Array<Cell>(this.raw.rowCount).fill(NaN);
    people.forEach((who, i) => (cells[who] = cellAt(column, at[i])));
    return this.addColumn(columnOf(name, cells));
  }

  private addColumn(column: Column): string {
    let { name } = column;
    while (findColumn(this.table, name)) name = `${name} (prepared)`;
    this.added.push({ ...column, name });
    return name;
  }
}

/** The raw cell for each class, where each has just one. */
function wordsOfClasses(cells: Column, codes: Int32Array | undefined): Column | undefined {
  const { ranks } = ranksOf(cells);
  const rows = countTo(ranks.length).filter((row) => ranks[row] >= 0);
  if (
    !codes ||
    !pick(codes, rows)
      .sort()
      .every((code, at) => code === at)
  )
    return undefined;
  return takeColumnRows(
    cells,
    rows.sort((a, b) => codes[a] - codes[b]),
  );
}

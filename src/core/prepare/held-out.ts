import { countTo } from '../stats/indices';
import type { Table } from '../table/table';
import type { Step } from './recipe';
import { attempt, Unreplayable, type Replayer } from './replayer';
import { filterRows, withoutRows } from './rows';

export interface Population {
  /** The raw rows that survive the script's filters, ascending. Absent when we cannot replay those. */
  rows?: Int32Array;
  /** Those of them that the script kept from the model, ascending. */
  heldOut?: Int32Array;
  /** Why `heldOut` is absent, as a phrase. */
  heldOutUnknown?: string;
}

/** The steps that lead from the file to the training rows. */
function lineage(replayer: Replayer): number[] {
  const { steps, rows } = replayer.recipe;
  const chain: number[] = [];
  for (let step: number | undefined = rows; step !== undefined; step = replayer.parent(steps[step])) {
    if (steps[step].op === 'opaque') throw Unreplayable.at(steps[step]);
    chain.push(step);
  }
  return chain.reverse();
}

/** Where in the chain the training rows part from the others: the first split, or else the last cut by hand. */
function partingPoint(chain: readonly Step[], steps: readonly Step[]): number {
  const cuts = (step: Step) =>
    step.op === 'slice' || (step.op === 'sample' && !('share' in step.size && step.size.share === 1));
  const split = chain.findIndex(({ op }) => op === 'split' || op === 'subset' || op === 'stack');
  return split >= 0
    ? split
    : chain.findLastIndex((step) => cuts(step) || (step.op === 'without' && cuts(steps[step.args[1]])));
}

function population(replayer: Replayer): Population {
  const { steps, rows: training, earlierRows } = replayer.recipe;
  const indices = lineage(replayer);
  const chain = indices.map((index) => steps[index]);
  const at = partingPoint(chain, steps);
  if (at < 0)
    return {
      rows: replayer.rows(training).rows.toSorted(),
      heldOutUnknown: 'the script trains on every row',
    };

  // A script that cleans after splitting cleans both parts, so later filters apply to all rows.
  const cleaned = (rows: Int32Array) =>
    chain
      .slice(at)
      .reduce((kept, { op, args }) => {
        const filtered = op === 'filter' ? attempt(() => filterRows(kept, args[1], replayer)) : kept;
        return filtered instanceof Unreplayable ? kept : filtered;
      }, rows)
      .toSorted();
  const [parting, before] = [chain[at], replayer.rows(indices[at - 1]).rows];
  const rows = cleaned(before);
  if (parting.op === 'subset') return { rows, heldOutUnknown: parting.why };
  const others = attempt(() => {
    // The other part of the split may be what the model learnt from earlier, so all that it saw is taken out.
    if (earlierRows) {
      const seen = [training, ...earlierRows].map((step) => replayer.rows(step).rows);
      return cleaned(seen.reduce((left, part) => withoutRows(left, part, replayer), before));
    }
    const part = replayer.rows(indices[at]);
    return cleaned(part.other ?? withoutRows(before, part.rows, replayer));
  });
  if (others instanceof Unreplayable) return { rows, heldOutUnknown: `we cannot replay ${others.message}` };
  return others.length > 0
    ? { rows, heldOut: others }
    : { rows, heldOutUnknown: 'the script trains on every row' };
}

/** The rows of another file that pass the script's filters, on the view that it cleans all its files alike. */
export function survivorsIn(table: Table, replayer: Replayer): Int32Array {
  const { steps } = replayer.recipe;
  const chain = attempt(() => lineage(replayer));
  let rows = countTo(table.rowCount);
  for (const { op, args } of chain instanceof Unreplayable ? [] : chain.map((index) => steps[index])) {
    const kept = op === 'filter' ? attempt(() => filterRows(rows, args[1], replayer, table)) : rows;
    if (!(kept instanceof Unreplayable)) rows = kept;
  }
  return rows;
}

export function replayPopulation(replayer: Replayer): Population {
  const result = attempt(() => population(replayer));
  return result instanceof Unreplayable ? { heldOutUnknown: `we cannot replay ${result.message}` } : result;
}

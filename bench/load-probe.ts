// Loads one table in a fresh process, whose peak memory is then the loader's own.
import { loadTable } from '../src/runtime/load-table';
import { bestTime } from './harness';

export interface Probe {
  readonly ms: number;
  /** The growth of peak resident memory. */
  readonly megabytes: number;
  /** The sum of all numbers, to compare with the peer's. */
  readonly total: number;
}

const peakMegabytes = () => process.resourceUsage().maxRSS / 1024;

async function probe(path: string, runs: number): Promise<Probe> {
  const [before, start] = [peakMegabytes(), performance.now()];
  const { table } = await loadTable(path);
  const [megabytes, firstMs] = [peakMegabytes() - before, performance.now() - start];
  let total = 0;
  for (const column of table.columns) {
    if (column.kind === 'numeric') total += column.values.reduce((sum, value) => sum + (value || 0), 0);
  }
  return { ms: Math.min(firstMs, await bestTime(() => loadTable(path), runs - 1)), megabytes, total };
}

void probe(process.argv[2], Number(process.argv[3])).then((result) => console.log(JSON.stringify(result)));

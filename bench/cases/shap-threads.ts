import { deepStrictEqual } from 'node:assert';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { UNWATCHED, type Job } from '../../src/core/job';
import { sliceRows } from '../../src/core/table/table';
import { createThreadPool } from '../../src/runtime/thread-pool';
import { bestTime, elapsedMs, inputFolder, ROOT, type Suite } from '../harness';
import { loadCases, rowsText, type CaseName } from '../shap/cases';
import { freshExplainers, variantOf } from '../shap/trees';

const ROW_COUNTS: Partial<Record<CaseName, number>> = { 'adult-forest': 4000, 'extra-trees': 2000 };

/** The longest that `work` goes without a checkpoint, which is the longest that a cancel waits. */
async function longestWait(work: (job: Job) => Promise<unknown>): Promise<number> {
  let [last, longest] = [performance.now(), 0];
  const checkpoint = () => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
    return Promise.resolve();
  };
  await work({ ...UNWATCHED, checkpoint });
  return longest;
}

const suite: Suite = async function* () {
  const outfile = join(inputFolder('shap'), 'thread.js');
  buildSync({ entryPoints: [join(ROOT, 'src/worker/thread.ts')], outfile, bundle: true, platform: 'node' });
  const pool = createThreadPool(outfile, 2)!;
  for await (const subject of loadCases(['deep-boosting', 'adult-forest', 'extra-trees'])) {
    const rows = sliceRows(subject.rows, 0, ROW_COUNTS[subject.name] ?? Infinity);
    for (const background of [0, rows.rowCount]) {
      const work = { rows: rows.rowCount, background };
      const explain = (job = UNWATCHED) => freshExplainers(subject, work)[0].values(rows, job);
      const pooled = { ...UNWATCHED, pool };
      const title = `${subject.title}: ${rowsText(rows.rowCount)}, ${variantOf(work)}`;
      const expected = await explain(pooled);
      const wait = await longestWait(async (job) => deepStrictEqual(await explain(job), expected));
      yield { work: `${title}, wait for a cancel`, unit: 'ms', ours: wait, target: { atMost: 200 } };
      yield {
        work: `${title}, two threads`,
        unit: 'ms',
        ours: await bestTime(() => explain(pooled), 2, elapsedMs),
        peer: { name: 'Evenhand, one thread', value: await bestTime(explain, 2, elapsedMs) },
        target: { ratio: 1.7 },
      };
    }
  }
  await pool.close();
};

export default suite;

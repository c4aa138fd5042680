import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Model } from '../../src/core/model/model';
import type { Column, Table } from '../../src/core/table/table';
import { loadModel } from '../../src/runtime/load-model';
import { inputFolder, publicData, runPeer } from '../harness';

/** peers/shap_cases.py makes them. "Held out" cases played no part in tuning. */
const CASES = {
  adult: { title: 'Adult, XGBoost 100 × depth 6', source: 'adult.csv' },
  'adult-one-hot': { title: 'Adult one-hot pipeline, XGBoost 100 × depth 4 (held out)', source: 'adult.csv' },
  'adult-forest': { title: 'Adult, random forest 3 × unlimited depth', source: 'adult.csv' },
  'adult-network': { title: 'Adult, ONNX network', source: 'adult.csv' },
  'deep-boosting': { title: '50 columns, XGBoost 200 × depth 8' },
  'many-trees': { title: '20 columns, XGBoost 1,000 × depth 3' },
  million: { title: '10 columns, XGBoost 10 × depth 5' },
  wide: { title: '500 columns with gaps, LightGBM 100 × 31 leaves' },
  multiclass: {
    title: '25 columns with categories and gaps, 4 classes, LightGBM 240 × 63 leaves (held out)',
  },
  pension: { title: '401(k), LightGBM 300 × 15 leaves (held out)', source: 'pension401k.csv' },
  'extra-trees': { title: '40 columns, extra trees 5 × unlimited depth (held out)' },
  'wide-network': { title: '16 columns, ONNX network (held out)' },
} satisfies Record<string, { title: string; source?: string }>;

export type CaseName = keyof typeof CASES;

export interface Case {
  readonly name: CaseName;
  readonly title: string;
  readonly folder: string;
  readonly model: Model;
  readonly rows: Table;
}

/** Leaves out the cases whose public data set is absent. */
export async function* loadCases(names: readonly CaseName[]): AsyncGenerator<Case> {
  for (const name of names) {
    const { title, source }: { title: string; source?: string } = CASES[name];
    if (source && !publicData(source)) continue;
    const folder = inputFolder(join('shap', name));
    const manifest = join(folder, 'case.json');
    if (!existsSync(manifest)) {
      writeFileSync(
        manifest,
        JSON.stringify(runPeer('shap_cases.py', { name, folder, source: source && publicData(source) })),
      );
    }
    const { modelFile, rowCount } = JSON.parse(readFileSync(manifest, 'utf8')) as {
      modelFile: string;
      rowCount: number;
    };
    const model = await loadModel(join(folder, modelFile), { threads: 1 });
    const cells = new Float64Array(new Uint8Array(readFileSync(join(folder, 'columns.f64'))).buffer);
    const columns = model.inputs.map((_, i): Column => ({
      kind: 'numeric',
      name: `f${i}`,
      values: cells.subarray(i * rowCount, (i + 1) * rowCount),
    }));
    yield { name, title, folder, model, rows: { rowCount, columns } };
  }
}

export const rowsText = (count: number): string => `${count.toLocaleString('en-US')} rows`;

export function requireAgreement(
  what: string,
  ours: ArrayLike<number>,
  theirs: readonly number[],
  tolerance: number,
): void {
  const worst = theirs.reduce((most, value, i) => Math.max(most, Math.abs(value - ours[i])), 0);
  if (!(worst <= tolerance)) throw new Error(`${what}: the answers differ by ${worst}.`);
}

import type { HeaderColumn, ScriptEnvironment } from '../../../src/script/analysis';
import { analyzeScript } from '../../../src/script/analyze';

const HEADER: HeaderColumn[] = [
  { name: 'age', kind: 'numeric', integer: true },
  { name: 'sex', kind: 'category', levels: ['M', 'F'] },
  { name: 'city', kind: 'category' },
  { name: 'pay', kind: 'numeric', integer: false },
  { name: 'y', kind: 'numeric', integer: true },
];

export const ENVIRONMENT: ScriptEnvironment = {
  header: ({ path }) => (path.endsWith('d.csv') ? HEADER : undefined),
  module: () => undefined,
};

/** Three lines, so that a test's own code starts on line 4. */
export const PRELUDE = `import pandas as pd, numpy as np
from sklearn.all import *
df = pd.read_csv("d.csv"); y = df.pop("y"); model = SVC()
`;

export const analyze = (code: string) => analyzeScript([PRELUDE + code], ENVIRONMENT);

/** The raw columns that reach the model when `df` is fitted after the code, or why they are unknown. */
export function outcome(code: string): string {
  const fit = analyze(code.includes('.fit(') ? code : `${code}\nmodel.fit(df, y)`).fits.at(-1)!;
  return fit.unknown === undefined ? fit.features!.toSorted().join(' ') : `? ${fit.unknown}`;
}

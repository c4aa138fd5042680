import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { InputError } from '../../../src/core/errors';
import type { createEngine } from '../../../src/engine/engine';

export interface Project {
  folder: string;
  family: string;
  /** How it was changed after training. */
  spoilt: string | null;
  heldOut: [row: number, score: number][];
}

export function generateProjects(python: string, folder: string, seed: number, count: number): Project[] {
  const env = { ...process.env, OMP_NUM_THREADS: '1', PYTHONDONTWRITEBYTECODE: '1' };
  const args = ['test/parity/replay/generate.py', folder, `${seed}`, `${count}`];
  return JSON.parse(execFileSync(python, args, { env, maxBuffer: 1 << 28 }).toString());
}

/**
 * `proved` and `read` have Python's rows and scores, and `wrong` has not. `rejected` is contradicted by the model, and
 * `refused` gives no held-out numbers for another reason, such as a step that is not replayed.
 */
export type Outcome = 'proved' | 'read' | 'rejected' | 'refused' | 'wrong';

const withheld = (why: string) =>
  ({ outcome: /not come from|was not trained on/.test(why) ? 'rejected' : 'refused', why }) as const;

/** Sets an audit of the project against what Python did. */
export async function judge(
  { folder, family, heldOut }: Project,
  { call }: ReturnType<typeof createEngine>,
  python: string,
): Promise<{ outcome: Outcome; why: string }> {
  try {
    const overrides = { protected: ['id'], bands: { id: [100, 200, 300] } };
    const { plans } = await call('planCommand', {
      root: folder,
      script: join(folder, 'train.py'),
      overrides,
    });
    const audit = { ...plans[0].audit, python: family === 'run in Python' ? python : undefined };
    const { rows, attributes, basis } = await call('audit', { audit });
    const facts = basis.filter(({ fact }) => fact === 'rows' || fact === 'preparation');
    const why = facts.map(({ text, standing }) => `${text} (${standing})`).join('; ');
    if (facts.some(({ standing }) => standing === 'unknown')) return withheld(why);

    const { scores } = await call('predict', { audit });
    const inBand = (band: number) => heldOut.filter(([row]) => Math.min(3, Math.floor(row / 100)) === band);
    const isOff = ([row, score]: number[]) => !(Math.abs(Number(scores[row] ?? NaN) - score) < 1e-4);
    const hasRows =
      rows === heldOut.length && attributes[0].groups.every(({ n }, band) => n === inBand(band).length);
    if (!hasRows || heldOut.some(isOff))
      return {
        outcome: 'wrong',
        why: `${hasRows ? `${heldOut.filter(isOff).length} scores` : 'the rows'} differ; ${why}`,
      };
    return { outcome: facts.some(({ standing }) => standing === 'proved') ? 'proved' : 'read', why };
  } catch (error) {
    if (error instanceof InputError) return withheld(error.message);
    throw error;
  }
}

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { InputError } from '../../../src/core/errors';
import type { createEngine } from '../../../src/engine/engine';

export interface Project {
  folder: string;
  family: string;
  /** How it was changed after training. */
  spoilt: string | null;
  heldOut: [row: number, score: number, id: number][];
}

export function generateProjects(python: string, folder: string, seed: number, count: number): Project[] {
  const env = { ...process.env, OMP_NUM_THREADS: '1', PYTHONDONTWRITEBYTECODE: '1' };
  const args = ['test/parity/replay/generate.py', folder, `${seed}`, `${count}`];
  return JSON.parse(execFileSync(python, args, { env, maxBuffer: 1 << 28 }).toString());
}

/**
 * `proved` and `read` have Python's rows and scores, and `wrong` has not. `rejected` is contradicted by the model, and
 * `refused` gives no held-out numbers for another reason, such as a step that is not replayed. An audit that states a
 * doubt is `right, warned` if it is right all the same, and `off, warned` if it is off in no more than the stated way.
 */
export type Outcome = 'proved' | 'read' | 'right, warned' | 'off, warned' | 'rejected' | 'refused' | 'wrong';

/** What an audit's notes put in doubt: the split, some columns' values, so many rows' scores, or all scores by so much. */
function doubtsIn(notes: readonly string[]) {
  const amount = (pattern: RegExp) => Number(pattern.exec(notes.join('\n'))?.[1].replaceAll(',', '') ?? 0);
  return {
    split: notes.some((note) => note.includes('from those of another split')),
    values: notes.some((note) => note.includes('cannot check the values of')),
    rows: amount(/Rounding may give ([\d,]+) of these rows/),
    size: amount(/Rounding may move each score by up to ([\d.e+-]+),/),
  };
}

const SAME_SCORE = 1e-4;

const withheld = (why: string) =>
  ({ outcome: /not come from|was not trained on/.test(why) ? 'rejected' : 'refused', why }) as const;

/** Sets an audit of the project against what Python did. */
export async function judge(
  { folder, family, spoilt, heldOut }: Project,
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
    const {
      rows,
      attributes,
      basis,
      context: { notes },
    } = await call('audit', { audit });
    const facts = basis.filter(({ fact }) => fact === 'rows' || fact === 'preparation');
    const why = facts.map(({ text, standing }) => `${text} (${standing})`).join('; ');
    if (facts.some(({ standing }) => standing === 'unknown')) return withheld(why);

    const { scores } = await call('predict', { audit });
    const inBand = (band: number) => heldOut.filter(([, , id]) => Math.min(3, Math.floor(id / 100)) === band);
    const offBy = (most: number) =>
      heldOut.filter(([row, score]) => !(Math.abs(Number(scores[row] ?? NaN) - score) < most)).length;
    const hasRows =
      rows === heldOut.length && attributes[0].groups.every(({ n }, band) => n === inBand(band).length);
    const doubts = doubtsIn(notes);
    if (!hasRows || offBy(SAME_SCORE) > 0) {
      // A doubt about the split or the values excuses no fault of our own, so only a project that was changed.
      const isStated =
        (spoilt && (doubts.split || (hasRows && doubts.values))) ||
        (hasRows && offBy(SAME_SCORE + doubts.size) <= doubts.rows);
      return {
        outcome: isStated ? 'off, warned' : 'wrong',
        why: `${hasRows ? `${offBy(SAME_SCORE)} scores` : 'the rows'} differ; ${why}; ${notes.join(' ')}`,
      };
    }
    if (Object.values(doubts).some(Boolean)) return { outcome: 'right, warned', why: notes.join(' ') };
    return { outcome: facts.some(({ standing }) => standing === 'proved') ? 'proved' : 'read', why };
  } catch (error) {
    if (error instanceof InputError) return withheld(error.message);
    throw error;
  }
}

import { basename } from 'node:path';
import { splitNamed } from '../../core/prepare/named-split';
import { testPartOf } from '../../core/roles/parts';
import { whole } from '../../present/format';
import type { AuditContext } from '../../protocol/audit';
import type { Fact } from '../../protocol/basis';
import { fileState } from '../../runtime/files';
import type { OpenAudit } from './audit';
import type { Observed } from '../../core/observe/observed';
import { changedSinceRun } from './observed';
import { populationOf, type Population } from './population';
import { splitRows } from './stand-in';

/** The rows to audit: those that the model did not learn from, where we can tell which they are. */
export interface Sample {
  readonly population: Population;
  readonly kind: AuditContext['sample'];
  readonly stale?: AuditContext['stale'];
  /** Unset where all rests on the choice of data file, which is then as firm as that. */
  readonly standing?: Fact['standing'];
  /** How they were chosen, or why the model may have seen them. */
  readonly how: string;
  readonly notes: readonly string[];
}

type Choice = Omit<Sample, 'population' | 'notes'> & { rows?: Int32Array; notes?: readonly string[] };

const LEAK_NOTE =
  'SMOTE runs before the split, so the model learnt from rows made out of held-out ones, and its error rates look too good. Made-up rows are not audited.';

/** A checkout writes script and model at about the same time, in no set order. */
const SAME_TIME_MS = 5000;

/** For a model that keeps no record: notes on the files that the held-out rows depend on, if they changed after the model was saved. */
async function staleNotes({ spec: { script, data, model } }: OpenAudit): Promise<string[]> {
  const [saved, ...others] = await Promise.all(
    [model, script, data].map(async (path) => (path ? (await fileState(path))?.modified : undefined)),
  );
  return [
    'The script was edited after the model was saved. If its split or preparation changed, retrain first.',
    'The data was edited after the model was saved. If rows were added, removed or moved, these are not the held-out rows: retrain first.',
  ].filter((_, at) => (others[at] ?? 0) > (saved ?? Infinity) + SAME_TIME_MS);
}

const OBSERVED_SAMPLES: Record<Observed['sample'], Pick<Choice, 'kind' | 'standing' | 'how'>> = {
  'held-out': { kind: 'held-out', standing: 'observed', how: '' },
  unknown: { kind: 'may-include-training', standing: 'observed', how: '; its training rows were not seen' },
  'trained-on': {
    kind: 'may-include-training',
    standing: 'unknown',
    how: ', all of which the model was trained on',
  },
};

async function observedRows(
  { spec }: OpenAudit,
  { audited, sample, scoredAt, notes }: Observed,
): Promise<Choice> {
  const [{ how, ...known }, changed] = [OBSERVED_SAMPLES[sample], await changedSinceRun(spec)];
  const since =
    changed === undefined
      ? []
      : [`${changed} has changed since the run, so this is the model as it was then.`];
  return {
    ...known,
    rows: audited,
    how: `as on ${scoredAt}${how}`,
    stale: changed === undefined ? undefined : 'certain',
    notes: [...notes, ...since],
  };
}

async function choice(audit: OpenAudit): Promise<Choice> {
  const { heldOut: query, model, preview, training, script, trainedBy } = audit.spec;
  const data = await audit.data();
  const { stated, replayed, proof, kept, isTrainingFile } = data;
  if (data.observed) return observedRows(audit, data.observed);
  if (stated) {
    const trained = new Set(model === undefined ? [] : replayed?.trainedOn);
    const seen = stated.filter((row) => trained.has(row)).length;
    const notes =
      seen > 0
        ? [`The script trains on ${whole(seen)} of the ${whole(stated.length)} rows that you hold out.`]
        : [];
    const how = `${splitNamed(query!) ? 'by' : 'where'} ${query}`;
    return { rows: stated, kind: 'held-out', standing: 'stated', how, notes };
  }
  if (preview) {
    const how = isTrainingFile && replayed?.heldOut ? 'as the script splits them' : 'a random 30%';
    return { rows: splitRows(audit, data).heldOut, kind: 'held-out', standing: 'read', how };
  }
  const part = model !== undefined && isTrainingFile ? undefined : testPartOf(data.table);
  if (part) {
    const rows = model !== undefined && replayed ? replayed.cleaned(part.rows) : part.rows;
    return { rows, kind: 'held-out', standing: 'read', how: `where ${part.column} is ${part.value}` };
  }
  if (model === undefined) return { kind: 'as-given', standing: 'read', how: 'as saved' };
  if (training && !isTrainingFile)
    return {
      rows: kept,
      kind: 'as-given',
      standing: 'read',
      how: `while the script trains on ${basename(training.data)}`,
    };
  const { heldOut, heldOutUnknown, trainsOnAll, unreplayed, isLeaked } = replayed ?? {};
  const unfiltered = unreplayed
    ? [`Rows that the script removes by ${unreplayed} are still in, since that cannot be replayed.`]
    : [];
  const newer = heldOut && !proof?.provesRows ? await staleNotes(audit) : [];
  if (heldOut)
    return {
      stale: proof?.since ? 'certain' : newer.length > 0 ? 'perhaps' : undefined,
      rows: heldOut,
      kind: 'held-out',
      standing: proof?.provesRows ? 'proved' : 'read',
      how: `as the script split${proof?.since ? ` them when ${proof.since}` : 's them'}`,
      notes: [
        ...unfiltered,
        ...(isLeaked ? [LEAK_NOTE] : []),
        ...(proof?.since
          ? [
              `The model was trained when ${proof.since}, so it is audited as it was then. Retrain to bring it up to date.`,
            ]
          : []),
        ...newer,
      ],
    };
  if (script === undefined) {
    const notes = trainedBy
      ? [
          `${basename(trainedBy)} trains the model on this file. To audit only its held-out rows, name the script instead.`,
        ]
      : [];
    return { kind: 'may-include-training', how: 'which the model may have been trained on', notes };
  }
  const why = heldOutUnknown ?? 'we cannot tell which rows the script trains on';
  return {
    rows: kept,
    kind: 'may-include-training',
    standing: 'unknown',
    stale: proof?.isContradicted ? 'certain' : undefined,
    how: trainsOnAll ? 'all of which the model was trained on' : `which may include training rows: ${why}`,
    notes: [`The held-out rows are unknown: ${why}.`],
  };
}

export async function chooseRows(audit: OpenAudit): Promise<Sample> {
  const { rows, notes = [], ...chosen } = await choice(audit);
  return { ...chosen, notes, population: populationOf((await audit.data()).table, rows, audit) };
}

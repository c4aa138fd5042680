import { basename } from 'node:path';
import type { AuditSpec } from '../../config/spec';
import { InputError } from '../../core/errors';
import { favourableOutcome, positiveOutcome } from '../../present/context';
import { counted, listed, whole } from '../../present/format';
import type { Fact, FactName } from '../../protocol/basis';
import type { OpenAudit } from './audit';
import { isKnownFor } from './label';
import { isObserved } from '../../protocol/audit-files';
import { changedSinceRun, isOfRun } from './observed';
import { sameForAll } from './outputs';
import { previewCaveat } from './preview-inputs';
import { hasGroups } from '../../protocol/audit';
import { estimatedName } from '../../core/roles/chances';

type Finder = (audit: OpenAudit) => Promise<Omit<Fact, 'fact'>> | Omit<Fact, 'fact'>;

const ask = (text: string, ...keys: (keyof AuditSpec)[]) => ({ text, keys });
const standingOf = ({ spec }: OpenAudit, key: keyof AuditSpec) =>
  spec.guessed?.includes(key) ? 'guessed' : 'stated';

const model: Finder = async (audit) => {
  const { model: file, score, prediction, script, training, unread } = audit.spec;
  if (isOfRun(audit.spec)) {
    const { name } = (await audit.data()).observed!;
    const how = audit.hasModel ? (await audit.anyModel()).model.description : 'its recorded outputs';
    return { standing: 'observed', text: `${name}${script ? ` in ${basename(script)}` : ''}: ${how}` };
  }
  if (!audit.hasModel) {
    const key = score === undefined ? 'prediction' : 'score';
    await audit.scores();
    return {
      standing: standingOf(audit, key),
      text: `the saved ${score === undefined ? 'decisions' : 'scores'} in "${score ?? prediction}"`,
    };
  }
  const { description } = (await audit.anyModel()).model;
  if (file === undefined)
    return {
      standing: 'unknown',
      text: `a stand-in (${description}), since ${unread ? `${basename(unread.model)} cannot be used` : 'no saved model was matched'}`,
    };
  return {
    standing:
      (script !== undefined && training) || standingOf(audit, 'data') === 'guessed' ? 'read' : 'stated',
    text: `${basename(file)}: ${description}`,
  };
};

const preparation: Finder = async (audit) => {
  const { features, preprocessors = [], training, script, preview } = audit.spec;
  const { feed, observed } = await audit.data();
  if (feed) {
    const columns = new Set(feed.inputs.map(({ column }) => column));
    return { standing: 'observed', text: `${counted(columns.size, 'column')}, prepared as in the run` };
  }
  if (!audit.hasModel)
    return observed
      ? { standing: 'observed', text: 'none: the outputs were recorded' }
      : { standing: 'read', text: 'none: the outputs are saved' };
  const count = counted((await audit.anyModel()).rows.columns.length, 'column');
  if (preprocessors.length > 0)
    return {
      standing: standingOf(audit, 'preprocessors'),
      text: `${count}, through ${listed(preprocessors.map((path) => basename(path)))}`,
    };
  if (features) return { standing: 'stated', text: `${count}, as listed` };
  if (training?.recipe && script !== undefined && !preview) {
    const { proof } = await audit.data();
    const used = training.transformers?.filter(({ transformer }) =>
      proof?.reading.saved?.has(JSON.stringify(transformer)),
    );
    const saved = used?.length
      ? `, with ${listed([...new Set(used.map(({ file }) => basename(file)))])}`
      : '';
    return {
      standing: proof?.provesPreparation ? 'proved' : 'read',
      text: `${count}, prepared as in ${basename(script)}${saved}`,
    };
  }
  const caveat = preview ? previewCaveat(audit, await audit.data()) : undefined;
  const isImitated = training?.recipe && script !== undefined && (await audit.data()).isTrainingFile;
  const how = isImitated ? `chosen as in ${basename(script)}` : 'as the file has them';
  return caveat ?? { standing: 'read', text: `${count}, ${how}` };
};

const rows: Finder = async (audit) => {
  const [{ population, kind, standing: own, how }, { table, observed }, kept] = [
    await audit.sample(),
    await audit.data(),
    await audit.kept(),
  ];
  // A split is guessed only where the model's record confirms it.
  const isFound = standingOf(audit, 'heldOut') === 'guessed';
  const standing = isFound
    ? 'proved'
    : (own ?? (standingOf(audit, 'data') === 'stated' ? 'stated' : 'unknown'));
  const removed = table.rowCount - kept.rowCount;
  const filtered =
    removed > 0 && (await audit.data()).proof?.reading.firstRows === undefined
      ? `; ${observed ? 'neither trained on nor audited are' : 'its filters remove'} ${whole(removed)} of ${whole(table.rowCount)}`
      : '';
  return {
    standing,
    text: `${counted(population.rowCount, kind === 'held-out' ? 'held-out row' : 'row')} of ${observed?.origin ?? basename(audit.spec.data)}, ${how}${filtered}`,
    ...(standing === 'unknown' && {
      question: ask('Which rows did the model not learn from?', 'heldOut', 'data'),
    }),
  };
};

const rule: Finder = async (audit) => {
  const { kind, standing, text } = await audit.rule();
  const question = ask('How does a score become a decision?', 'threshold', 'top');
  if (kind === 'unknown') return { standing, text, question };
  const all = await sameForAll(audit);
  if (!all) return { standing, text };
  const cause =
    kind === 'cutoff'
      ? `${all === 'none' ? 'no' : 'every'} score reaches it`
      : 'it gives everyone the same decision';
  return { standing: standing === 'stated' ? standing : 'unknown', text: `${text}, but ${cause}`, question };
};

const label: Finder = async (audit) => {
  const [kept, { population }] = [await audit.label(), await audit.sample()];
  if (!kept) return { standing: 'unknown', text: 'none, so errors are not compared' };
  const { observed } = await audit.data();
  const isTrainedOn = (observed ?? audit.spec.training)?.label === kept.name;
  const standing = isTrainedOn ? (observed ? 'observed' : 'read') : standingOf(audit, 'label');
  if (!isKnownFor(kept.among(population)))
    return { standing, text: `${kept.name}, which is empty in these rows` };
  const [{ context }, { backwards }] = [await audit.outputs(), await audit.positive()];
  const { target, inverse } = audit.hasModel
    ? await audit.anyModel()
    : { target: undefined, inverse: undefined };
  const scale = target && (inverse ? `learnt as ${target} and turned back` : `on the scale of ${target}`);
  const missing =
    context.unlabelled > 0
      ? `; ${counted(context.unlabelled, 'row')} without it count in selection rates only`
      : '';
  return {
    standing,
    text: `${kept.name}${scale ? `, ${scale}` : ''}${missing}`,
    ...(backwards === 'stated' && {
      question: ask('The scores rank the label backwards. Which value do they predict?', 'positive'),
    }),
  };
};

const favourable: Finder = async (audit) => {
  const [{ context }, { standing, evidence, isContradicted, adverse }] = [
    await audit.outputs(),
    await audit.direction(),
  ];
  const why =
    evidence === undefined
      ? ''
      : isContradicted
        ? `, though ${evidence} suggests otherwise`
        : `, going by ${evidence}`;
  if (context.kind === 'classes' || (context.kind && standing === 'unknown'))
    return { standing, text: 'none: no verdict here depends on it' };
  if (context.kind) return { standing, text: `a ${adverse ? 'lower' : 'higher'} prediction${why}` };
  if (standing !== 'unknown') return { standing, text: `${favourableOutcome(context)}${why}` };
  const question = ask(`Is ${positiveOutcome(context)} good or bad for a person?`, 'adverse');
  return { standing, text: `${positiveOutcome(context)} or its opposite; nothing tells which`, question };
};

const attributes: Finder = (audit) => {
  const { protected: columns = [], groupChances = [] } = audit.spec;
  const estimated =
    groupChances.length > 0 &&
    `${estimatedName(groupChances)}, from the chances in ${groupChances.join(', ')}`;
  return hasGroups(audit.spec)
    ? {
        standing: standingOf(audit, columns.length > 0 ? 'protected' : 'groupChances'),
        text: [columns.join(', '), estimated].filter(Boolean).join('; '),
      }
    : {
        standing: 'unknown',
        text: 'no column looks protected',
        question: ask('Which columns are protected?', 'protected'),
      };
};

const FINDERS: Record<FactName, Finder> = {
  model,
  preparation,
  rows,
  rule,
  label,
  favourable,
  protected: attributes,
};

/** What the audit rests on. A fact that cannot be had is unknown, so that the others can still be seen and corrected. */
export async function basisOf(audit: OpenAudit): Promise<Fact[]> {
  const facts: Fact[] = [];
  for (const [fact, find] of Object.entries(FINDERS) as [FactName, Finder][]) {
    try {
      facts.push({ fact, ...(await find(audit)) });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      facts.push({ fact, standing: 'unknown', text: 'not settled, since the audit cannot run' });
    }
  }
  const isStale = isObserved(audit.spec) && (await changedSinceRun(audit.spec)) !== undefined;
  return facts.map((fact) =>
    isStale && fact.standing === 'observed' ? { ...fact, standing: 'read' } : fact,
  );
}

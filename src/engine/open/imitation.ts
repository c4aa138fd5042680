// A stand-in that is prepared and trained as the script would do it.
import { quoteList } from '../../core/errors';
import { LIGHTGBM } from '../../core/imitate/boosters';
import { familyOf, imitate, type Imitation } from '../../core/imitate/imitate';
import type { Learner } from '../../core/imitate/learner';
import type { Job } from '../../core/job';
import type { Binding } from '../../core/model/bind/bind';
import type { Table } from '../../core/table/table';
import { listed } from '../../present/format';
import type { OpenAudit } from './audit';
import { trainingSetOf, type Goal, type TrainingSet } from './training-set';

function notesOn(
  { name }: Learner,
  { ignored, isSearchCut }: Imitation,
  { lost, weights }: TrainingSet,
): string[] {
  const settings = ignored.map((each) =>
    each === '**' ? 'settings that are only known when it runs' : each,
  );
  return [
    settings.length > 0 && `The stand-in does not follow ${listed(settings)} of ${name}.`,
    weights === 'unknown' && "The stand-in does not follow the fit's weights or other arguments.",
    isSearchCut && "The stand-in repeats only part of the script's search for settings.",
    lost.length > 0 &&
      `The stand-in prepares ${quoteList(lost, 5)} in its own way, since the script's cannot be replayed.`,
  ].filter((note) => note !== false);
}

export const isImitable = ({ spec: { training } }: OpenAudit, classCount: number): boolean =>
  training?.learner !== undefined && familyOf(training.learner, classCount) !== undefined;

const BOOSTING: Learner = { name: 'Gradient boosting', settings: {} };

export async function trainImitation(
  audit: OpenAudit,
  features: Table,
  goal: Goal,
  job: Job,
): Promise<Binding> {
  const [{ training }, { classCount }] = [audit.spec, goal];
  const learner = isImitable(audit, classCount) ? training!.learner! : BOOSTING;
  const family = familyOf(learner, classCount) ?? LIGHTGBM;
  const set = await trainingSetOf(audit, features, goal, family, job);
  const imitation = await imitate(learner, family, set.sampleOf(set.rows), set.coding, job);
  const bound = set.bind(imitation.model);
  return { ...bound, notes: [...bound.notes, ...notesOn(learner, imitation, set)] };
}

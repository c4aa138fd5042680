import { InputError } from '../../core/errors';
import { isCounted, type Decisions } from '../../core/fairness/confusion';
import { soundsAdverse } from '../../core/roles/guess';
import { requireColumn } from '../../core/table/table';
import type { Audit, AuditContext } from '../../protocol/audit';
import type { Request } from '../request';
import { openData, type Data } from './data';
import { dependsOn } from './keys';
import { openLabel } from './label';
import { hasModel, openModel, type OpenModel } from './model';
import { fromModel, fromPredictions, fromScores, type Outputs } from './outputs';
import { populationOf, type Population } from './population';
import { auditedSample } from './sample';

/** The audited rows and what was decided for each. Arrays run parallel to the population. */
export interface Decided extends Decisions, Outputs {
  readonly data: Data;
  readonly opened?: OpenModel;
  readonly population: Population;
  readonly context: AuditContext;
}

async function readOutputs(
  audit: Audit,
  data: Data,
  population: Population,
  opened: OpenModel | undefined,
  request: Request,
) {
  const label = openLabel(audit, data, population);
  const saved = (name: string, role: string) => population.take(requireColumn(data.table, name, role));
  if (opened) {
    const { model, rows, standIn } = opened;
    const scores = await model.predict(population.takeAll(rows), request.stage('Predicting'));
    // A stand-in has learnt the positive class, however the script would have coded it.
    const outputs = standIn
      ? fromModel(
          { ...audit, positive: standIn.positive },
          model,
          scores,
          label && { ...label, asTrained: undefined },
        )
      : fromModel(audit, model, scores, label);
    return { ...outputs, label: label?.name, subject: model.description };
  }
  if (audit.score !== undefined) {
    return {
      ...fromScores(audit, saved(audit.score, 'the score'), label),
      label: label?.name,
      subject: `Scores in "${audit.score}"`,
    };
  }
  if (audit.prediction === undefined) {
    throw new InputError(
      'There is nothing to audit. Give --model, --score or --prediction, or --preview for a stand-in model.',
    );
  }
  const outputs = fromPredictions(audit, saved(audit.prediction, 'the prediction'), label);
  return { ...outputs, label: label?.name, subject: `Decisions in "${audit.prediction}"` };
}

function countDropped(decisions: Decisions): number {
  let dropped = 0;
  for (let row = 0; row < decisions.decided.length; row++) if (!isCounted(decisions, row)) dropped++;
  if (dropped === decisions.decided.length)
    throw new InputError('No row has both a decision and a label, so there is nothing to audit.');
  return dropped;
}

export async function openDecisions(audit: Audit, request: Request): Promise<Decided> {
  const data = await openData(audit, request);
  const opened = hasModel(audit) ? await openModel(audit, request) : undefined;
  const compute = async (): Promise<Decided> => {
    const sample = await auditedSample(audit, data, opened);
    const population = populationOf(data.table, sample.rows, audit);
    const { subject, label, ...outputs } = await readOutputs(audit, data, population, opened, request);
    const decisions = { ...outputs, people: population.people, weights: population.weights };
    const notes = [...data.notes, ...(opened?.notes ?? []), ...sample.notes];
    if (audit.adverse === undefined && label !== undefined && soundsAdverse(label)) {
      notes.push(
        `"${label}" sounds like a harm. If it is, say so (--adverse), and ratios will compare the favourable outcome.`,
      );
    }
    const context: AuditContext = {
      subject,
      preview: opened?.standIn !== undefined,
      sample: sample.kind,
      dropped: countDropped(decisions),
      label,
      positive: outputs.positive,
      adverse: audit.adverse ?? false,
      threshold: outputs.threshold,
      notes,
    };
    return { ...decisions, data, opened, population, context };
  };
  const decided = await request.cache.get(
    { ...dependsOn('decisions', audit, audit.preview ? [] : ['protected', 'bands']), compute },
    request.job,
  );
  return { ...decided, opened };
}

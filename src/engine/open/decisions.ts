import { InputError, quoteList } from '../../core/errors';
import { isCounted, type Decisions } from '../../core/fairness/confusion';
import { isHarmfulClass } from '../../core/roles/guess';
import { requireColumn } from '../../core/table/table';
import type { Audit } from '../../protocol/audit';
import type { OutputContext } from '../../protocol/fairness';
import type { Request } from '../request';
import { openData, type Data } from './data';
import { dependsOn } from './keys';
import { openLabel, wordsFor, type Label } from './label';
import { hasModel, openAnyModel, type OpenModel } from './model';
import { fromModel, fromPredictions, fromScores, type Outputs } from './outputs';
import { populationOf, type Population } from './population';
import {
  predictionsOfColumn,
  predictionsOfModel,
  predictionsOfScores,
  type Predictions,
} from './predictions';
import { auditedSample } from './sample';

interface Source {
  readonly data: Data;
  readonly opened?: OpenModel;
  readonly population: Population;
  readonly context: OutputContext;
}

/** The audited rows and what was decided for each. Arrays run parallel to the population. */
export interface Decided extends Source, Decisions, Outputs {
  readonly kind?: undefined;
}

/** The same for a regression or multiclass model. */
export type Predicted = Source & Predictions;

async function readOutputs(
  audit: Audit,
  data: Data,
  population: Population,
  opened: OpenModel | undefined,
  request: Request,
): Promise<{ outputs: (Outputs & { kind?: undefined }) | Predictions; label?: Label; subject: string }> {
  const label = openLabel(audit, data, population);
  const saved = (name: string, role: string) => population.take(requireColumn(data.table, name, role));
  if (opened) {
    const { model, rows, standIn } = opened;
    if (model.multiLabel)
      throw new InputError(
        `The model says yes or no to each of ${model.classes ? quoteList(model.classes) : `${model.outputCount} unnamed classes`}. ` +
          'To audit one, give a label column of the same name (--label), or name the classes after the columns (--classes).',
      );
    const scores = await model.predict(population.takeAll(rows), request.stage('Predicting'));
    if (scores.includes(NaN))
      throw new InputError(
        'The model gives no score for some rows. Do they have missing values that it cannot take?',
      );
    // A stand-in has learnt the positive class, however the script would have coded it.
    const outputs = standIn
      ? fromModel(
          { ...audit, positive: standIn.positive },
          model,
          scores,
          label && { ...label, asTrained: undefined },
        )
      : (predictionsOfModel(audit, model, scores, label) ?? fromModel(audit, model, scores, label));
    return { outputs, label, subject: model.description };
  }
  if (audit.score !== undefined) {
    const column = saved(audit.score, 'the score');
    const outputs = predictionsOfScores(audit, column, label) ?? fromScores(audit, column, label);
    return { outputs, label, subject: `Scores in "${audit.score}"` };
  }
  if (audit.prediction === undefined) {
    throw new InputError(
      'There is nothing to audit. Give --model, --score or --prediction, or --preview for a stand-in model.',
    );
  }
  const column = saved(audit.prediction, 'the prediction');
  const predictions = predictionsOfColumn(audit, column, label);
  return {
    outputs: predictions ?? fromPredictions(audit, column, label),
    label,
    subject: `${predictions ? 'Predictions' : 'Decisions'} in "${audit.prediction}"`,
  };
}

function countDropped(outputs: (Decisions & { kind?: undefined }) | Predictions, rowCount: number): number {
  const counts: (row: number) => boolean =
    outputs.kind === 'quantity'
      ? (row) => !Number.isNaN(outputs.scores[row] - (outputs.actual?.[row] ?? 0))
      : outputs.kind === 'classes'
        ? (row) => outputs.predicted[row] >= 0 && outputs.actual?.[row] !== -1
        : (row) => isCounted(outputs, row);
  let dropped = 0;
  for (let row = 0; row < rowCount; row++) if (!counts(row)) dropped++;
  if (dropped === rowCount)
    throw new InputError('No row has both a decision and a label, so there is nothing to audit.');
  return dropped;
}

/** Whatever the model or the saved column gives: decisions, quantities or classes. */
export async function openOutputs(audit: Audit, request: Request): Promise<Decided | Predicted> {
  const data = await openData(audit, request);
  const opened = hasModel(audit) ? await openAnyModel(audit, request) : undefined;
  const compute = async (): Promise<Decided | Predicted> => {
    const sample = await auditedSample(audit, data, opened);
    const population = populationOf(data.table, sample.rows, audit);
    const { subject, label, outputs } = await readOutputs(audit, data, population, opened, request);
    const notes = [...data.notes, ...(opened?.notes ?? []), ...sample.notes];
    notes.push(...((await opened?.model.notesOn?.(population.takeAll(opened.rows), request.job)) ?? []));
    const positive = outputs.kind ? undefined : outputs.positive;
    if (
      audit.adverse === undefined &&
      label &&
      positive !== undefined &&
      isHarmfulClass(label.name, positive)
    ) {
      notes.push(
        `"${label.name}" sounds like a harm when it is ${positive}. If it is, say so (--adverse), and ratios will compare the favourable outcome.`,
      );
    }
    const context: OutputContext = {
      subject,
      preview: opened?.standIn !== undefined,
      sample: sample.kind,
      dropped: countDropped(outputs, population.rowCount),
      label: label?.name,
      positiveWords: label && positive && wordsFor(label, positive),
      adverse: audit.adverse ?? false,
      ...(outputs.kind ? { kind: outputs.kind } : { positive, threshold: outputs.threshold }),
      notes,
    };
    return { ...outputs, people: population.people, weights: population.weights, data, population, context };
  };
  const grouping = audit.preview ? [] : (['protected', 'bands'] as const);
  const outputs = await request.cache.get(
    { ...dependsOn('decisions', audit, ['criterion', 'legitimate', ...grouping]), compute },
    request.job,
  );
  return { ...outputs, opened };
}

/** For work that needs a yes or a no for each row. */
export async function openDecisions(audit: Audit, request: Request): Promise<Decided> {
  const outputs = await openOutputs(audit, request);
  if (!outputs.kind) return outputs;
  throw new InputError(
    outputs.kind === 'quantity'
      ? 'This needs yes-or-no decisions, and the prediction is a quantity. Say from which value it counts as positive (--threshold).'
      : `This needs yes-or-no decisions, and there are ${outputs.classes.length} classes: ${quoteList(outputs.classes)}. Name the one to set against the rest (--positive).`,
  );
}

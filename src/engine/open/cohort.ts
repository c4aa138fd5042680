import { InputError, quoteList } from '../../core/errors';
import type { Grouping } from '../../core/fairness/groups';
import type { Cohort } from '../../core/fairness/sample';
import type { Table } from '../../core/table/table';
import type { AuditContext } from '../../protocol/audit';
import type { GroupPair } from '../../features/proxies/contract';
import type { OpenAudit } from './audit';
import type { Data } from './data';
import type { Decided, Predicted } from './outputs';
import { attributesOf, type Population } from './population';
import { candidateFeatures } from './preview-inputs';
import { copiesOf } from '../../core/proxies/score-copies';
import { rowsWhere } from '../../core/stats/indices';

export const cohortOf = (audit: OpenAudit, data: Data, population: Population, features: Table): Cohort => ({
  features: population.takeAll(features).columns,
  attributes: attributesOf(data.table, population, audit),
  people: population.people,
  weights: population.weights,
  seed: audit.seed,
});

/** A model's inputs come before its score, but a file of saved outputs often holds the score again. */
export function scoreCopies(audit: OpenAudit, outputs: Decided | Predicted): string[] {
  if (outputs.opened || outputs.kind === 'classes') return [];
  const scores = outputs.kind ? outputs.scores : (outputs.scores ?? outputs.decided);
  const isScored = (row: number) => (outputs.kind ? !Number.isNaN(scores[row]) : outputs.decided[row] >= 0);
  const { columns } = outputs.population.takeAll(candidateFeatures(audit, outputs.data));
  return copiesOf(scores, rowsWhere(scores.length, isScored), columns).map(({ name }) => name);
}

/** The model's inputs. Without a model, or beside images or texts, every column that has no other role. */
export function featuresOf(audit: OpenAudit, outputs: Decided | Predicted): Table {
  const { data, opened } = outputs;
  if (opened && !audit.settings.medium) return opened.rows;
  const taken = opened ? [opened.rows.columns[0].name] : scoreCopies(audit, outputs);
  const free = candidateFeatures(audit, data);
  return { ...free, columns: free.columns.filter(({ name }) => !taken.includes(name)) };
}

export const auditedCohort = (audit: OpenAudit, decided: Decided | Predicted): Cohort =>
  cohortOf(audit, decided.data, decided.population, featuresOf(audit, decided));

/** One score for each row: that of a decision, or a predicted quantity. Several classes are refused. */
export async function singleScores(audit: OpenAudit) {
  const outputs = await audit.outputs();
  return outputs.kind === 'quantity' ? outputs : audit.decisions();
}

/** The pair's attribute and the numbers of its two groups. */
export function locatePair(attributes: readonly Grouping[], pair: GroupPair) {
  const attribute = attributes.find(({ columns }) => columns[0] === pair.column);
  if (!attribute) throw new InputError(`"${pair.column}" is not a protected column.`);
  const names = attribute.values.map(([name]) => name);
  const [lower, higher] = [pair.lower, pair.higher].map((name) => {
    if (names.includes(name)) return names.indexOf(name);
    throw new InputError(
      `The held-out rows have no "${name}" in "${pair.column}", only ${quoteList(names)}.`,
    );
  });
  return { attribute, lower, higher };
}

export const withNotes = (context: AuditContext, notes: readonly string[]): AuditContext => ({
  ...context,
  notes: [...context.notes, ...notes],
});

import type { Model, Scale } from '../../../core/model/model';
import { columnNames } from '../../../core/table/table';
import type { AboutModel } from '../contract/one-row';
import type { OpenAudit } from '../../../engine/open/audit';
import type { Data } from '../../../engine/open/data';
import type { OpenModel } from '../../../engine/open/model';
import { derivedInputs } from './raw-columns';

export const aboutModel = (audit: OpenAudit, data: Data, opened: OpenModel, target: string): AboutModel => ({
  target,
  preview: opened.standIn !== undefined,
  features: columnNames(opened.rows),
  derived: derivedInputs(audit, data, opened),
  notes: [...data.notes, ...opened.notes],
});

/** The unit of the model's final scores. A classifier that turns at 0, such as an SVM, gives no probabilities. */
export function scoreScale({ task, threshold = 0.5 }: Model, scores: readonly number[]): Scale {
  if (task === 'regression') return 'value';
  return threshold > 0 && scores.every((score) => score >= 0 && score <= 1) ? 'probability' : 'margin';
}

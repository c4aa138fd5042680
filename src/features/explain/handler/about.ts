import { scaleOfScores } from '../../../core/explain/scorer';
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

/** The unit of the model's final scores. */
export function scoreScale(model: Model, scores: readonly number[]): Scale {
  const scale = scaleOfScores(model);
  return scale === 'probability' && scores.some((score) => score < 0 || score > 1) ? 'margin' : scale;
}

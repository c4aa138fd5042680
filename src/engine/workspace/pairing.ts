import { basename } from 'node:path';
import { matchInputs } from '../../core/model/bind/match';
import type { DataEntry, ModelEntry } from './catalogue';
import { stepsBetween } from './project-files';

const HELD_OUT_NAME = /test|valid|holdout|held|eval/i;

/** From `models/name/onnx/` to `data/`. */
const MOST_STEPS_TO_MEDIA = 4;

/**
 * The data file that fits a model: one with all of its named inputs or, for a model without names, a
 * nearby one with a column for each input and a label, or with its images or texts. Labelled, near and held-out files are preferred.
 */
export function pairedData(
  path: string,
  model: ModelEntry,
  files: ReadonlyMap<string, DataEntry>,
): string | undefined {
  if (model.decidesNothing) return undefined;
  const isNamed = model.inputs.some(({ name }) => name !== undefined);
  const medium = model.inputs.at(0)?.medium;
  const candidates = [...files].flatMap(([file, { columns, media }]) => {
    const match = matchInputs(model, columns);
    const steps = stepsBetween(path, file);
    const fits = medium
      ? media.includes(medium) && steps <= MOST_STEPS_TO_MEDIA
      : isNamed
        ? match.share === 1
        : columns.length === model.inputs.length + 1 && steps <= 2;
    const hasSpareColumns = !isNamed || columns.length > match.columns.length;
    return fits
      ? [
          {
            file,
            steps,
            hasSpareColumns,
            width: columns.length,
            isHeldOut: HELD_OUT_NAME.test(basename(file)),
          },
        ]
      : [];
  });
  candidates.sort(
    (a, b) =>
      +b.hasSpareColumns - +a.hasSpareColumns ||
      a.steps - b.steps ||
      b.width - a.width ||
      +b.isHeldOut - +a.isHeldOut,
  );
  return candidates.at(0)?.file;
}

import { InputError } from '../errors';
import { blackBoxModel } from '../model/black-box';
import type { Medium, Model } from '../model/model';
import { isMissing, tidyText } from '../table/cells';
import { cellAt } from '../table/table';
import { chancesOf, type Head } from './classes';

/** A network that classifies images or texts, as a model of one column. `logitsOf` gets `batch` cells at most. */
export function classifierModel(
  medium: Medium,
  head: Head,
  batch: number,
  logitsOf: (cells: string[]) => Promise<Float32Array>,
): Model {
  const { width, classes, squash } = head;
  const isBinary = width === 1 || (width === 2 && squash === 'softmax');
  const outputCount = isBinary ? 1 : width;
  const parts = {
    description: `ONNX ${medium} classifier`,
    inputs: [{ type: 'category', medium }],
    task: isBinary ? 'binary' : 'multiclass',
    outputCount,
    multiLabel: !isBinary && squash === 'sigmoid',
    classes: classes.every((name, index) => name === String(index)) ? undefined : classes,
  } as const;
  return blackBoxModel(parts, batch, async ({ rowCount, columns: [column] }) => {
    const cells = Array.from({ length: rowCount }, (_, row) => cellAt(column, row));
    if (cells.some(isMissing))
      throw new InputError(`Some rows have no ${medium} in "${column.name}". Fill them in, or remove them.`);
    const logits = await logitsOf(cells.map(String));
    const scores = new Float64Array(rowCount * outputCount);
    for (let row = 0; row < rowCount; row++) {
      const chances = chancesOf(head, logits.subarray(row * width, (row + 1) * width));
      scores.set(isBinary ? chances.subarray(1) : chances, row * outputCount);
    }
    return scores;
  });
}

/** A multi-label model cut down to its output of this name. Any other model, or name, leaves it as it is. */
export function forLabel(model: Model, name: string): Model {
  const { multiLabel, classes = [], outputCount } = model;
  const output = multiLabel ? classes.map(tidyText).indexOf(tidyText(name)) : -1;
  if (output < 0) return model;
  return {
    ...model,
    task: 'binary',
    outputCount: 1,
    classes: undefined,
    multiLabel: false,
    predict: async (rows, job) =>
      (await model.predict(rows, job)).filter((_, at) => at % outputCount === output),
  };
}

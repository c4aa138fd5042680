import { InputError } from '../../core/errors';
import { sigmoid, softmaxLink } from '../../core/model/link';
import type { Task } from '../../core/model/model';
import { lineage, type OnnxFile } from './graph';
import type { Outputs } from './outputs';

/** How to understand the graph's output. */
export interface Reading {
  /** `decisions`: a classifier without probabilities, whose chosen class scores 1 and the others 0. */
  readonly kind: 'probabilities' | 'logits' | 'decisions' | 'value';
  readonly task: Task;
  /** Numbers per row in the output. */
  readonly width: number;
}

const SHAPING = new Set([
  'Identity',
  'Cast',
  'Reshape',
  'Squeeze',
  'Unsqueeze',
  'Flatten',
  'Gather',
  'Slice',
]);
const ROUNDING = 1e-4;

const isProbability = (score: number) => score >= -ROUNDING && score <= 1 + ROUNDING;

function areProbabilities(scores: ArrayLike<number>, width: number): boolean {
  for (let start = 0; start < scores.length; start += width) {
    let sum = 0;
    for (let i = start; i < start + width; i++) sum += isProbability(scores[i]) ? scores[i] : NaN;
    if (width === 1 ? Number.isNaN(sum) : !(Math.abs(sum - 1) < 10 * ROUNDING)) return false;
  }
  return true;
}

/** Nothing in a file says what its numbers mean, so this goes by the graph's last step and a trial run. */
export function chooseReading(
  file: OnnxFile,
  outputs: Outputs,
  trial: ArrayLike<number>,
  width: number,
): Reading {
  const last = lineage(file, outputs.scores, SHAPING).at(-1);
  const lastStep = `${last?.type} ${last?.text('post_transform', '')}`;
  const squashed = /^(Sigmoid|Softmax)|LOGISTIC|SOFTMAX/.test(lastStep);
  const classifier = (kind: Reading['kind']): Reading => ({
    kind,
    width,
    task: width > 2 ? 'multiclass' : 'binary',
  });

  // Real rows are checked again, so a trial that gave no numbers gets the benefit of the doubt.
  if ((width > 1 || squashed) && (areProbabilities(trial, width) || Number.isNaN(trial[0])))
    return classifier('probabilities');
  if (outputs.label !== undefined && outputs.classes && outputs.classes.length > 1) {
    return {
      kind: 'decisions',
      width: outputs.classes.length,
      task: outputs.classes.length > 2 ? 'multiclass' : 'binary',
    };
  }
  const logSoftmax = last?.type === 'LogSoftmax' && width > 1;
  if (logSoftmax || (!squashed && /logit/i.test(outputs.scores))) return classifier('logits');
  if (width === 1 && !outputs.classifies) return { kind: 'value', width, task: 'regression' };
  throw new InputError(
    `The model returns ${width} numbers per row that are not class probabilities. If they are logits, end the ` +
      'network with a softmax or name its output "logits". If they are several targets, export one at a time.',
  );
}

export const scoreCount = ({ task, width }: Reading): number => (task === 'multiclass' ? width : 1);

/** Turns the numbers that the graph returned into scores. */
export function scoresOf({ kind, width }: Reading, output: ArrayLike<number>): Float64Array {
  for (let i = 0; i < output.length; i++) {
    if (Number.isFinite(output[i])) continue;
    throw new InputError(
      'The model returns no number for some rows. They may have missing values that it cannot handle.',
    );
  }
  if (kind === 'probabilities' && !areProbabilities(output, width)) {
    throw new InputError(
      'The model returns class scores that are not probabilities. Export it again with probabilities.',
    );
  }
  if (width > 2) {
    const scores = Float64Array.from(output);
    for (let at = 0; kind === 'logits' && at < scores.length; at += width) {
      softmaxLink(scores.subarray(at, at + width), scores.subarray(at, at + width));
    }
    return scores;
  }
  const scores = new Float64Array(output.length / width);
  for (let row = 0; row < scores.length; row++) {
    const last = output[row * width + width - 1];
    scores[row] = kind === 'logits' ? sigmoid(width === 2 ? last - output[row * 2] : last) : last;
  }
  return scores;
}

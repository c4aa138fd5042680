import { readFile } from 'node:fs/promises';
import { blaming } from '../core/errors';
import type { Model } from '../core/model/model';
import { modelFormatOf } from '../formats/model-format';
import { NeedsPython } from '../formats/needs-python';
import { NotAModel } from '../formats/not-a-model';

export interface LoadOptions {
  /** Files of fitted transformers, applied in this order before the model. */
  readonly preprocessors?: readonly string[];
  /** An interpreter that the user has allowed to run what we cannot read ourselves. */
  readonly python?: string;
  readonly threads: number;
}

/** `path` is a model file, an MLflow folder or its MLmodel file. */
export function loadModel(path: string, options: LoadOptions): Promise<Model> {
  return blaming(path, async () => {
    const format = modelFormatOf(path, await readFile(path));
    if (!format) throw new NotAModel('This is no model file that Evenhand knows.');
    throw new NeedsPython(`${format} with ${options.threads} threads`);
  });
}

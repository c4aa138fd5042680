import { parse } from 'yaml';
import * as z from 'zod';
import { InputError, messageOf, quoteList } from '../../core/errors';
import { MANIFEST_FILE } from '../model-format';
import { setting } from '../../core/settings';

export const MAX_MANIFEST_BYTES = 16 * 2 ** 20;

/** Paths are as written, relative to the model's folder, and not yet checked. */
interface Manifest {
  readonly modelFile: string;
  /** The folder of the user's own modules that were logged with the model. */
  readonly codeFolder?: string;
  /** From the signature, where that lists columns. */
  readonly inputNames?: readonly string[];
  /** A bare `xgboost.Booster`, which unlike the wrappers predicts with every round. */
  readonly allRounds: boolean;
}

const flavor = z.object({
  pickled_model: z.string().optional(),
  data: z.string().optional(),
  code: z.string().nullish(),
  model_class: z.string().optional(),
});

const manifest = z.object({
  flavors: z.record(z.string(), z.unknown()),
  signature: z.object({ inputs: z.string().nullish() }).nullish(),
});

const FLAVORS = ['sklearn', 'xgboost', 'lightgbm', 'catboost', 'onnx'];

/** A tensor's name is not a column's, and its entry has no `name` or a type of "tensor". */
const columns = z.array(z.object({ name: z.string(), type: z.string().refine((type) => type !== 'tensor') }));

function parseManifest(text: string) {
  try {
    const { flavors, signature } = manifest.parse(parse(text, { logLevel: 'error' }));
    const name = FLAVORS.find((known) => known in flavors);
    const inputs = columns.safeParse(JSON.parse(signature?.inputs ?? 'null')).data;
    return { names: Object.keys(flavors), chosen: name ? flavor.parse(flavors[name]) : undefined, inputs };
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new InputError(`${MANIFEST_FILE} is not as MLflow writes it: ${cause}`);
  }
}

export function readManifest(text: string): Manifest {
  const { names, chosen, inputs } = parseManifest(text);
  const modelFile = chosen?.pickled_model ?? chosen?.data;
  if (!chosen || !modelFile) {
    throw new InputError(
      `The MLflow model has the flavors ${quoteList(names)}, and Evenhand reads ${quoteList(FLAVORS)}. ` +
        `Log it with one of those, or save its predictions as a column and pass ${setting('score')}.`,
    );
  }
  return {
    modelFile,
    codeFolder: chosen.code ?? undefined,
    inputNames: inputs?.map(({ name }) => name),
    allRounds: chosen.model_class === 'xgboost.core.Booster',
  };
}

// Runs what we cannot read in the user's own Python, as a black box. Only their consent leads here.
import { InputError } from '../core/errors';
import { blackBoxModel, trustworthy } from '../core/model/black-box';
import type { Model, ModelInput } from '../core/model/model';
import { allocateCodes, columnNames, type Column, type Table } from '../core/table/table';
import type { ModelFormat } from '../formats/model-format';
import { NotAModel } from '../formats/not-a-model';
import { above } from '../formats/sklearn/estimators/reading';
import { asLabel } from '../formats/sklearn/objects';
import type { Preprocessor } from '../formats/sklearn/preprocessor';
import type { Fallback } from '../formats/sklearn/read';
import { PythonError, type MissingCode, type PythonProcess } from './python-bridge-process';
import type { PythonFormat } from './python-formats';
import { setting } from '../core/settings';

export interface BridgedFile {
  readonly path: string;
  readonly format: ModelFormat | PythonFormat;
  /** The name of a module's function. */
  readonly function?: string;
  /** Some rows of the columns that a function would be handed, whose results show what kind of model it is. */
  readonly sample?: () => Promise<Table>;
  /** Where Python may find the user's own modules. */
  readonly folders: readonly string[];
  /** The columns to pass, for an object that does not record its own. */
  readonly inputNames?: readonly string[];
  readonly takesArray?: boolean;
  /** Whether to score 1 for the class that `predict` chooses, and otherwise 0. */
  readonly decisions?: boolean;
}

interface Loaded {
  readonly role: 'model' | 'transformer' | 'other';
  readonly className: string;
  readonly names: readonly (string | null)[];
  /** The first step does not record its columns, so these are a later step's. */
  readonly namesAreGuessed: boolean;
  readonly classes: readonly (string | number | boolean)[];
  /** When a binary model decides for its second class. */
  readonly above?: number;
  readonly atLeast?: number;
  readonly decidesApart?: boolean;
  /** It is only called, so its classes are merely numbered and it has no `predict`. */
  readonly givesScoresOnly?: boolean;
}

export type BridgedModel = Model & Pick<Loaded, 'givesScoresOnly'>;

/** `values` holds doubles in base64: the cells, or their indices into `levels`. */
interface SentColumn {
  readonly values: string;
  readonly levels?: readonly string[];
}

const BLOCK_ROWS = 8192;
const BLOCK_CELLS = 1 << 20;

export const encodeNumbers = ({ buffer, byteOffset, byteLength }: Float64Array): string =>
  Buffer.from(buffer, byteOffset, byteLength).toString('base64');

function encodeColumn(column: Column): SentColumn {
  const values = encodeNumbers(column.kind === 'numeric' ? column.values : Float64Array.from(column.codes));
  return column.kind === 'numeric' ? { values } : { values, levels: column.levels };
}

export const decodeNumbers = (text: string): Float64Array =>
  new Float64Array(new Uint8Array(Buffer.from(text, 'base64')).buffer);

function decodeColumn({ values, levels }: SentColumn): Column {
  const numbers = decodeNumbers(values);
  if (!levels) return { kind: 'numeric', name: '', values: numbers };
  const codes = allocateCodes(numbers.length, levels.length);
  codes.set(numbers);
  return { kind: 'category', name: '', codes, levels };
}

const LOADING_ADVICE: Record<MissingCode, string> = {
  'script-class':
    'The class was defined in the training script. Move it to a module, or save with cloudpickle.',
  module: 'Use the Python that trained the model, with your own modules beside the model or on PYTHONPATH.',
};

async function advising<T>(
  work: Promise<T>,
  adviceFor: (error: InputError) => string | undefined,
): Promise<T> {
  try {
    return await work;
  } catch (error) {
    const advice = error instanceof InputError && adviceFor(error);
    throw advice ? new InputError(`${error.message}\n${advice}`) : error;
  }
}

/** One object, loaded in a Python of its own. */
async function open(python: PythonProcess, file: BridgedFile, route: readonly number[]) {
  const rows = file.format === 'function' || file.format === 'pyfunc' ? await file.sample?.() : undefined;
  const sample = rows && { names: columnNames(rows), columns: rows.columns.map(encodeColumn) };
  const loaded = await advising(python.request<Loaded>('load', { ...file, route, sample }), (error) =>
    error instanceof PythonError && error.missing ? LOADING_ADVICE[error.missing] : undefined,
  );
  const given = file.takesArray ? file.inputNames?.map(() => null) : file.inputNames;
  const names = (loaded.namesAreGuessed && given) || loaded.names;
  const advice = `The model does not record its columns. List those that it was trained on, in order, with ${setting('features')}.`;
  const isGuess = loaded.namesAreGuessed && !file.inputNames;
  return {
    loaded,
    blockRows: Math.min(BLOCK_ROWS, Math.ceil(BLOCK_CELLS / names.length)),
    /** Of type "category", which lets any cell through. */
    inputs(): ModelInput[] {
      if (names.length === 0) throw new InputError(advice);
      return names.map((name) => ({ name: name ?? undefined, type: 'category' }));
    },
    call: <Reply>(method: string, rows: Table) =>
      advising(python.request<Reply>(method, { names, columns: rows.columns.map(encodeColumn) }), () =>
        isGuess ? advice : undefined,
      ),
  };
}

function checkedScores(scores: Float64Array, rowCount: number, { classes, className }: Loaded): Float64Array {
  const isPair = classes.length === 2 && scores.length === 2 * rowCount;
  const width = classes.length > 2 ? classes.length : 1;
  if (!isPair && scores.length !== rowCount * width) {
    throw new InputError(
      `The ${className} gave ${scores.length / rowCount} scores for each row instead of ${width}.`,
    );
  }
  if (scores.includes(NaN))
    throw new InputError(`The ${className} gave NaN for some rows. Do they have missing values?`);
  return isPair ? scores.filter((_, at) => at % 2 === 1) : scores;
}

async function bridgedModel(
  python: PythonProcess,
  file: BridgedFile,
  route: readonly number[],
  known?: readonly ModelInput[],
) {
  const object = await open(python, file, route);
  const { role, className, classes, atLeast, above: floor, decidesApart, givesScoresOnly } = object.loaded;
  if (role !== 'model') throw new NotAModel(`The file holds a ${className}, which has no predict method.`);
  const task = classes.length > 2 ? 'multiclass' : classes.length === 2 ? 'binary' : 'regression';
  const parts: Omit<BridgedModel, 'predict'> = {
    description: `${className}, run in Python`,
    inputs: known ?? object.inputs(),
    task,
    outputCount: task === 'multiclass' ? classes.length : 1,
    givesScoresOnly,
    classes:
      task === 'regression' || (givesScoresOnly && task === 'binary') ? undefined : classes.map(asLabel),
    threshold: task === 'binary' ? (floor === undefined ? atLeast : above(floor)) : undefined,
    decidesApart,
  };
  return blackBoxModel(parts, object.blockRows, async (block) => {
    const { scores } = await object.call<{ scores: string }>('predict', block);
    return checkedScores(decodeNumbers(scores), block.rowCount, object.loaded);
  });
}

async function bridgedPreprocessor(python: PythonProcess, file: BridgedFile, route: readonly number[]) {
  const object = await open(python, file, route);
  const { role, className } = object.loaded;
  if (role === 'model')
    throw new InputError(`The file holds a further model, a ${className}. Keep only one.`);
  if (role === 'other') return void python.stop();
  const precede: Preprocessor['precede'] = (model) =>
    blackBoxModel({ ...model, inputs: object.inputs() }, object.blockRows, async (block) => {
      const { columns, sparse } = await object.call<{ columns: SentColumn[]; sparse: boolean }>(
        'transform',
        block,
      );
      if (columns.length !== model.inputs.length) {
        throw new InputError(
          `The ${className} gives ${columns.length} columns, but what follows it takes ${model.inputs.length}.`,
        );
      }
      if (sparse && model.isXgboost) {
        throw new InputError(
          `The ${className} gives a sparse matrix, whose zeros XGBoost takes for missing. Save both as one Pipeline.`,
        );
      }
      return trustworthy(model).predict({ rowCount: block.rowCount, columns: columns.map(decodeColumn) });
    });
  return { sparse: false, precede };
}

export const pythonFallback = (start: () => PythonProcess, file: BridgedFile): Fallback => ({
  model: (route, inputs) => bridgedModel(start(), file, route, inputs),
  preprocessor: (route) => bridgedPreprocessor(start(), file, route),
});

import type { Output } from '../../core/prepare/recipe';
import type { Fit } from '../analysis';
import type { Scorer } from '../decisions/uses';
import { derive } from '../frames/combine';
import { ALL_ROWS, asArray, hasRows, singleColumn, type Column, type Data } from '../frames/data';
import { aliases, words, type Call, type Functions } from '../run/call';
import { locatePath } from '../run/paths';
import { FIT_CALL } from '../run/findings';
import { Frame, Loaded, textOf, Unknown, type Value } from '../run/values';
import { trainingData } from './fits';
import { MODEL_NAME, OpenFile } from './saving';

export const PREDICTING = words('predict predict_proba predict_log_proba decision_function score evaluate');
/** Their `predict` gives classes. That of a booster, a network or a regression gives scores. */
const CLASSIFIER = /Classifier|LogisticRegression|SVC|NB$|Discriminant|Perceptron|NearestCentroid/;

export const fileOf = (value: Value | undefined): string | undefined => {
  const path = value instanceof OpenFile ? value.path : textOf(value);
  return path === undefined ? undefined : locatePath(path).path;
};

/** The script's own fits where it reads back a file that it has saved, and otherwise the file. */
export function scorerOfFile({ machine }: Call, file: string): Scorer {
  const fits = machine.findings.fits.filter(({ savedTo }) => savedTo.includes(file));
  return fits.length > 0 ? fits : [file];
}

const givesClasses = (model: Fit | string, maker: string) =>
  typeof model === 'string'
    ? !/Booster|load_model|Regress/.test(maker)
    : CLASSIFIER.test(model.estimator || 'Classifier');

/** A prediction carries every column that it was made from. `maker` names the class or function that gave the model. */
export function prediction(call: Call, scorer: Scorer, maker = ''): Value {
  const { machine, name } = call;
  const [given] = trainingData(call.get(0, 'X', 'x', 'data'), undefined);
  const known = given instanceof Frame && hasRows(given.data) ? given.data : undefined;
  const uses = scorer.map((model) => machine.findings.uses.of(model));
  const isClasses =
    name === 'score' || (name.endsWith('predict') && scorer.every((model) => givesClasses(model, maker)));
  for (const use of uses) {
    if (known) use.scored.push(known);
    use.predicts ||= isClasses;
    use.isAskedForScores ||= name === 'predict_proba' || name === 'decision_function';
  }
  if (name === 'score' || name === 'evaluate') return machine.inert(`${name}()`);
  const doubt = known ? known.rest?.reason : machine.cannotFollow(`${name}()`);
  const data: Data = known ?? {
    form: 'array',
    columns: [],
    rows: { ...machine.opaque(`${name}()`), args: [ALL_ROWS] },
  };
  const column = (of: Output['of'], index?: number): Column => {
    const isScore = !isClasses && scorer.length > 0 && name !== 'predict_log_proba';
    const opaque = { what: `${name}()`, place: machine.place(), args: [] };
    return derive(
      isScore ? { ...opaque, op: 'output', of, index, scorer } : { ...opaque, op: 'opaque' },
      data.columns,
      {
        name: 'prediction',
        maybe: undefined,
        scorer: isScore ? scorer : undefined,
        decision: undefined,
        ...(doubt && { doubt }),
      },
    );
  };
  const vector = asArray(singleColumn(data, column(name === 'decision_function' ? 'margin' : 'prediction')));
  const classes = [0, 1].map((index) => column('probability', index));
  return machine.frame(name === 'predict_proba' ? { ...vector, form: 'array', columns: classes } : vector);
}

export const LOADING: Functions = aliases(
  'joblib.load pickle.load cloudpickle.load dill.load skops.load pandas.read_pickle keras.load_model tensorflow.load_model',
  (call: Call) => {
    const { machine } = call;
    const file = fileOf(call.get(0, 'filename', 'file', 'filepath'));
    // What earlier stages prepared matters only to a script that trains.
    const trains = machine.handovers.isInStage || machine.cells.some((cell) => cell.search(FIT_CALL) >= 0);
    const handed =
      file !== undefined && trains && !MODEL_NAME.test(file) ? machine.handovers.read(file) : undefined;
    if (handed && !(handed instanceof Unknown))
      return handed instanceof Frame ? machine.frame(handed.data) : handed;
    return file === undefined ? undefined : new Loaded(call.machine.cannotFollow(`${call.name}()`), file);
  },
);

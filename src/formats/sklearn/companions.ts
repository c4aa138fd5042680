// What else a file holds is used when there is only one way to use it, and refused otherwise.
import { InputError, quoteList } from '../../core/errors';
import type { Model } from '../../core/model/model';
import { wordsOf } from '../../core/roles/words';
import { cellNumber, tidyText } from '../../core/table/cells';
import { describeFound, type Contents, type Found } from './contents';
import { feed } from './feed';
import { rawFrame } from './frame';
import { withInputNames } from './inputs';
import { asCell, asLabel } from './objects';
import { namesInputsOf, type Preprocessor } from './preprocessor';
import { labelEncoded } from './transformers/encoders';

export const ambiguous = (cause: string): InputError =>
  new InputError(
    `${cause}. Save the steps and the model as one Pipeline, or each in a file of its own, listed in order under "preprocessors".`,
  );

const COLUMNS_KEY = /feat|col|input|predictor|var/i;
const TARGET_KEY = /target|label|class|^y|_y$/i;
const ENCODER_AFFIX = /^(label_?encoder|encoder|enc|le)(_|$)|_(label_?encoder|encoder|enc|le)$/i;

function withSavedNames(model: Model, { textLists }: Contents): Model {
  if (model.inputs.some(({ name }) => name !== undefined)) return model;
  const fitting = textLists.filter(({ value }) => value.length === model.inputs.length);
  const keyed = fitting.filter(({ key }) => key && COLUMNS_KEY.test(key));
  const lists = keyed.length > 0 ? keyed : fitting.filter(({ key }) => key === undefined);
  if (lists.length === 0) return model;
  const names = lists[0].value;
  const mayBeClasses = keyed.length === 0 && names.length === model.classes?.length;
  if (mayBeClasses || lists.some(({ value }) => value.some((name, at) => name !== names[at]))) {
    throw new InputError(
      `It is unclear whether the list ${quoteList(names, 4)} names the model's inputs. ` +
        'Save the model in a dict whose only such list is "feature_names".',
    );
  }
  return withInputNames(model, names);
}

/** Several transformers have no order, so each must name inputs of its own. */
function withTransformers(model: Model, contents: Contents, steps: readonly Preprocessor[]): Model {
  const titles = () => quoteList([...contents.transformers, ...contents.strangers].map(describeFound));
  if (steps.some(({ outputs }) => outputs && outputs.length !== model.inputs.length)) {
    model = withSavedNames(model, contents);
  }
  const outputs = steps.flatMap((step) => step.outputs ?? []);
  if (steps.length > 1 && !(steps.every((step) => step.outputs) && namesInputsOf({ outputs }, model))) {
    throw ambiguous(`The file holds several transformers (${titles()}), and their order is unknown`);
  }
  if (model.task === 'regression' && outputs.length === 1 && !namesInputsOf({ outputs }, model)) {
    throw ambiguous(`${titles()} may have been fitted on the target instead of an input`);
  }
  return steps.reduce((later, step) => step.precede(later), model);
}

function withClassNames(model: Model, encoder: Found): Model | undefined {
  const { key, value } = encoder;
  const classes = value.list('classes_').map(asLabel);
  const isNumbered =
    model.classes?.every((label, code) => label === `${code}`) ?? model.task !== 'regression';
  const isForTarget = key === undefined || TARGET_KEY.test(key) || key.replace(ENCODER_AFFIX, '') === '';
  return isNumbered && isForTarget && classes.length === Math.max(model.outputCount, 2)
    ? { ...model, classes }
    : undefined;
}

const SHORTEST_STEM = 3;

/** The input that `sex`, `le_sex` or `sex_encoder` names; else the only one with a word that starts as in `geo_enc`. */
function inputNamedBy(key: string, names: readonly (string | undefined)[]): number {
  const [whole, stem] = [key, key.replace(ENCODER_AFFIX, '')].map(tidyText);
  const tidy = names.map((name) => name && tidyText(name));
  const exact = [whole, stem].map((text) => tidy.indexOf(text)).find((at) => at >= 0);
  if (exact !== undefined || stem === whole || stem.length < SHORTEST_STEM || TARGET_KEY.test(stem))
    return exact ?? -1;
  const near = names.filter((name) => name && wordsOf(name).some((word) => word.startsWith(stem)));
  return near.length === 1 ? names.indexOf(near[0]) : -1;
}

/** A LabelEncoder does not know its column, so its key has to name one. One other may be the target's. */
function withLabelEncoders(model: Model, { labelEncoders: encoders, name: file }: Contents): Model {
  if (encoders.length === 0) return model;
  const names = model.inputs.map(({ name }) => name);
  const lanes = [...rawFrame(names).lanes];
  const others = encoders.filter(({ key = encoders.length === 1 ? file : undefined, value }) => {
    const column = key ? inputNamedBy(key, names) : -1;
    if (column >= 0) lanes[column] = labelEncoded(value, lanes[column]);
    return column < 0;
  });
  const named = others.length === 1 ? withClassNames(model, others[0]) : undefined;
  // A dict may keep encoders of unused columns. Text that one was meant for would be refused where it meets the model.
  const isSpare = ({ key, value }: Found) =>
    key !== undefined &&
    others.length < encoders.length &&
    value.list('classes_').some((label) => cellNumber(asCell(label)) === undefined);
  if (named ?? others.every(isSpare)) return feed(names, lanes, named ?? model);
  throw new InputError(
    `It is unclear which column ${quoteList(others.map(describeFound))} encodes. Save LabelEncoders in a dict keyed by ` +
      "the model's input names, or use an OrdinalEncoder in a Pipeline.",
  );
}

export function withSavedThreshold(model: Model, { thresholds }: Contents): Model {
  const values = [...new Set(thresholds.map(({ value }) => value))];
  if (model.task !== 'binary' || values.length === 0) return model;
  if (values.length > 1)
    throw new InputError(`The file holds several thresholds: ${quoteList(values)}. Keep one.`);
  return values[0] > 0 && values[0] < 1 ? { ...model, threshold: values[0] } : model;
}

/** Puts a file's transformers (`steps`), column names, label encoders and threshold to use on a model. */
export function withCompanions(model: Model, contents: Contents, steps: readonly Preprocessor[]): Model {
  if (contents.looseSteps.length > 0) {
    const names = quoteList(contents.looseSteps.map(({ value }) => value));
    throw ambiguous(`${names} may be meant to prepare the data, but the file does not say how`);
  }
  const prepared = withSavedNames(withTransformers(model, contents, steps), contents);
  return withSavedThreshold(withLabelEncoders(prepared, contents), contents);
}

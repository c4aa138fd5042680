import { stepsBehind, type Recipe } from '../../core/prepare/recipe';
import type { Fit } from '../analysis';
import { asColumn } from '../frames/compute';
import { hasRows, rawColumns, type Data, type Term } from '../frames/data';
import { recipeOf } from '../frames/recipe';
import { columnsOf } from '../certainty';
import type { Call } from '../run/call';
import { Frame, PyObject, reasonOf, Unknown, type Value } from '../run/values';
import { widenData } from '../frames/select';
import { assumedData } from '../run/assumed';

/** Features and label in one object: a DMatrix, a Dataset, a Pool. */
export class Dataset extends PyObject {
  constructor(
    readonly features: Value | undefined,
    public label: Value | undefined,
    public weight?: Value,
  ) {
    super();
  }

  override method(name: string, call: Call): Value | undefined {
    if (name === 'set_label') this.label = call.args[0];
    else if (name.startsWith('set_')) this.weight = call.args[0];
    return /^(set_\w+|construct|batch|shuffle|prefetch|cache|repeat)$/.test(name) ? this : undefined;
  }
}

export const trainingData = (features: Value | undefined, label: Value | undefined): (Value | undefined)[] =>
  features instanceof Dataset ? [features.features, label ?? features.label] : [features, label];

const dataOf = (value: Value | undefined): Data | undefined =>
  value instanceof Frame && hasRows(value.data) ? value.data : undefined;

/** Arguments of a training call that leave each row's weight in the loss alone. */
const UNWEIGHING =
  /^([Xxy]|dtrain|train_set|params|cv|groups)$|(eval\w*|valid\w+|verbose\w*|callbacks|early_stopping\w*|num_boost_round|categorical_feature|cat_features|feature_name|disp|maxiter|epochs|batch_size)$/;

function weightOf(call: Call): Term | undefined {
  const { machine } = call;
  const dataset = call.values().find((value) => value instanceof Dataset);
  const others = [...call.keywords.keys()].filter(
    (name) => !UNWEIGHING.test(name) && call.option(name) !== undefined,
  );
  const given = dataset?.weight ?? (call.name === 'fit' ? call.get(2, 'sample_weight') : undefined);
  if (call.incomplete || others.some((name) => name !== 'sample_weight'))
    return machine.opaque('an argument of the fit');
  return given === undefined ? undefined : asColumn(machine, given).value;
}

/** A label that went through an imputer with the whole table is still itself. */
function labelsIn({ columns }: Data): string[] {
  const [{ name, from, value } = {}] = columns;
  const isImputed = columns.length === 1 && value?.op === 'opaque' && value.what.endsWith('Imputer');
  return isImputed && from!.includes(name!) ? [name!] : rawColumns(columns);
}

function nameIfReplayable({ label, steps }: Recipe, { columns: [{ name, from }] }: Data): string | undefined {
  const isLost = (step: number) => ['opaque', 'output'].includes(steps[step].op);
  if (label === undefined || stepsBehind(label, steps).some(isLost)) return undefined;
  return name === '' || from.includes(name) ? `label (from ${from.join(', ')})` : name;
}

/** `handed` is what the script passes; `reached` is what a pipeline's steps leave of it. */
export function recordFit(
  call: Call,
  estimator: string,
  handed: Value | undefined,
  reached: Value | undefined,
  label: Value | undefined,
  earlierRows: readonly Term[],
): Fit {
  const { machine, span } = call;
  const [given, left, target] = [handed, reached, label].map((value) =>
    dataOf(assumedData(machine, value) ?? value),
  );
  const lost = left ? undefined : reasonOf(machine, reached, 'the training data');
  // Steps that we cannot follow are assumed to pass on all that they are handed.
  const data = left ?? (given && widenData(machine, given, lost!));
  const labels = target && !target.rest ? labelsIn(target) : [];
  const learnt = labels.length === 1 ? labels[0] : null;
  const inputs = data?.columns.map(({ name, from, span: place, doubt, maybe }) => ({
    name,
    from: [...from],
    span: place,
    ...(doubt && { doubt }),
    ...(maybe && { maybe }),
  }));
  const source =
    given?.source ?? target?.source ?? (handed instanceof Unknown ? handed.origin?.source : undefined);
  if (
    given?.source &&
    target?.source &&
    given.source.path !== target.source.path &&
    !machine.handovers.isInStage
  )
    machine.findings.hasLabelApart = true;
  if (
    /train/i.test(given?.source?.path.split(/[\\/]/).at(-1) ?? '') &&
    given!.rows.op === 'all' &&
    !machine.handovers.isInStage
  )
    machine.findings.isSplitElsewhere = true;
  const fit: Fit = {
    span,
    ...(machine.isInOtherFile && { isInOtherFile: true }),
    estimator: estimator || undefined,
    source,
    label: learnt,
    ...((labels.length > 1 ||
      (!source && machine.findings.hasToyData) ||
      (label === undefined && given && !call.incomplete)) && {
      learnsNoColumn: true,
    }),
    ...columnsOf(inputs && !data?.rest?.raw ? inputs : [], learnt, lost ?? data?.rest?.reason),
    savedTo: [],
    labelName:
      target?.columns.length === 1 && target.columns[0].name !== labels[0]
        ? target.columns[0].name
        : undefined,
  };
  const use = machine.findings.uses.of(fit);
  use.loopDepth = machine.loopItems.length;
  const finishing = (inputs: Data) =>
    recipeOf(
      machine,
      inputs,
      target?.columns.length === 1 ? target.columns[0] : undefined,
      weightOf(call),
      earlierRows,
    );
  if (given && source && !given.rest?.raw) use.recipe = finishing(given);
  if (use.recipe) use.recipeFrom = (inputs) => finishing({ ...inputs, source, rows: given!.rows });
  if (use.recipeFrom && data && data !== given) {
    use.bareRecipe = use.recipeFrom(data);
    fit.reached = use.bareRecipe([]);
  }
  if (use.recipe && labels.length > 1) fit.computedLabel = nameIfReplayable(use.recipe([]), target!);
  machine.findings.fits.push(fit);
  return fit;
}

import type { Learner } from '../../core/imitate/learner';
import { sideBySide } from '../frames/concat';
import { columnNames, columnsWhere } from '../frames/select';
import { aliases, Call, type Functions } from '../run/call';
import { Instance } from '../run/definitions';
import { callMethod } from '../run/members';
import {
  allKnown,
  Either,
  Frame,
  itemsOf,
  NativeFunction,
  PyObject,
  textOf,
  type Value,
} from '../run/values';
import { selectTypes } from './dtypes';
import { Estimator, stepsOf, type NamedStep } from './estimators';
import { isSampler, learnerOf, samplerOf, withSearch } from './learners';
import { matches, safePattern } from './patterns';

/** Fits a step on `fitted` and applies it to `input`. Refitting each time stands in for scikit-learn's clones. */
export function applyStep(
  { machine }: Call,
  step: Value,
  fitted: Value,
  input: Value,
  label: Value = null,
): Value {
  if (step === null || textOf(step) === 'passthrough') return input;
  if (isSampler(step)) return input;
  if (fitted === input) return callMethod(step, new Call(machine, 'fit_transform', [input, label]));
  callMethod(step, new Call(machine, 'fit_transform', [fitted, label]));
  return callMethod(step, new Call(machine, 'transform', [input]));
}

export function applySteps(
  call: Call,
  steps: readonly NamedStep[],
  input: Value,
  fitting: boolean,
  label: Value = null,
): Value {
  const { machine } = call;
  return steps.reduce((value, step) => {
    if (fitting || !(step.value instanceof PyObject)) return applyStep(call, step.value, value, value, label);
    return callMethod(step.value, new Call(machine, 'transform', [value]));
  }, input);
}

/** Each final estimator inside a model, with what the steps before it leave of the features. */
export function throughSteps(
  call: Call,
  model: Value,
  features: Value | undefined,
  label: Value | undefined,
): { name: string; reached: Value | undefined; stepPath?: readonly string[]; learner?: Learner }[] {
  const { machine } = call;
  machine.step();
  if (model instanceof Either)
    return model.options.flatMap((option) => throughSteps(call, option, features, label));
  if (model instanceof Instance)
    return [{ name: model.type?.name ?? '', reached: machine.unknown('the class') }];
  if (!(model instanceof Estimator) || features === undefined) return [{ name: '', reached: features }];
  const steps = stepsOf(model);
  if (model.name === 'Pipeline') {
    if (!steps?.length) return [{ name: model.name, reached: machine.unknown("the pipeline's steps") }];
    const sampler = steps.map(({ value }) => value).find(isSampler);
    const [prefix, stated] = [
      `${steps.at(-1)!.name}__`,
      Object.entries(learnerOf('', model.parameters).settings),
    ];
    const own = stated.flatMap(([name, value]) =>
      name.startsWith(prefix) ? [[name.slice(prefix.length), value] as const] : [],
    );
    return throughSteps(
      call,
      steps.at(-1)!.value,
      applySteps(call, steps.slice(0, -1), features, true, label),
      label,
    ).map(({ stepPath, learner, ...outcome }) => ({
      ...outcome,
      learner: learner && {
        ...learner,
        settings: { ...learner.settings, ...Object.fromEntries(own) },
        ...(sampler && { sampler: samplerOf(sampler, { isStep: true }) }),
      },
      stepPath: stepPath && steps.at(-1)!.name ? [steps.at(-1)!.name, ...stepPath] : undefined,
    }));
  }
  if (steps?.length && /^(Voting|Stacking)/.test(model.name)) {
    const members = steps
      .flatMap(({ value }) => throughSteps(call, value, features, label))
      .map(({ reached }) => reached);
    const distinct = [...new Set(model.parameters.flag('passthrough') ? [features, ...members] : members)];
    const frames = allKnown(distinct.map((member) => (member instanceof Frame ? member.data : undefined)));
    return [
      {
        name: model.name,
        stepPath: steps.some(({ value }) => value instanceof Estimator && value.name === 'Pipeline')
          ? undefined
          : [],
        reached: frames
          ? machine.frame(sideBySide(machine, frames))
          : distinct.find((member) => !(member instanceof Frame)),
      },
    ];
  }
  const inner = model.parameters.get(0, 'estimator', 'base_estimator', 'regressor');
  if (!(inner instanceof Estimator || inner instanceof Either))
    return [
      {
        name: model.name,
        reached: features,
        stepPath: model.name ? [] : undefined,
        learner: learnerOf(model.name, model.parameters),
      },
    ];
  return throughSteps(call, inner, features, label).map((outcome) =>
    model.name.endsWith('SearchCV')
      ? {
          ...outcome,
          learner: outcome.learner && withSearch(outcome.learner, model.parameters, outcome.stepPath),
        }
      : {
          ...outcome,
          name: model.name,
          learner: learnerOf(model.name, model.parameters),
          stepPath: outcome.stepPath?.length === 0 ? [] : undefined,
        },
  );
}

/** `make_pipeline` and its like name each step after its class. */
const maker = (name: string) => (call: Call) => {
  const { machine } = call;
  const steps = call.args.map((given) => {
    const [step, ...columns] = itemsOf(given) ?? [given];
    return machine.tuple([
      machine.text(step instanceof Estimator ? step.name.toLowerCase() : (textOf(step) ?? '')),
      step ?? null,
      ...columns,
    ]);
  });
  return new Estimator(
    name,
    call.with([call.incomplete ? machine.unknown(`${call.name}()`) : machine.list(steps)]),
  );
};

function columnSelector(making: Call): Value {
  return new NativeFunction(({ machine, args: [frame] }) => {
    if (!(frame instanceof Frame)) return machine.unknown('the selector');
    const typed = selectTypes(
      machine,
      frame.data,
      making.option('dtype_include'),
      making.option('dtype_exclude'),
    );
    if (making.get(0, 'pattern') === undefined) return columnNames(machine, typed);
    const pattern = safePattern(making.text(0, 'pattern'));
    return columnNames(
      machine,
      columnsWhere(machine, typed, 'the pattern', (name) => matches(pattern, name)),
    );
  });
}

export const COMPOSITION: Functions = {
  ...aliases('sklearn.make_pipeline imblearn.make_pipeline', maker('Pipeline')),
  'sklearn.make_column_transformer': maker('ColumnTransformer'),
  'sklearn.make_union': maker('FeatureUnion'),
  'sklearn.make_column_selector': columnSelector,
};

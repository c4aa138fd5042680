import { basename } from 'node:path';
import { blaming, InputError } from '../../core/errors';
import { labelClasses, outcomesOf } from '../../core/fairness/outcomes';
import { bindModel, type Binding } from '../../core/model/bind/bind';
import { matchInputs } from '../../core/model/bind/match';
import { verifiedOn } from '../../core/model/bind/verify';
import { eachMargin } from '../../core/model/link';
import type { Model } from '../../core/model/model';
import { withFinalLink } from '../../core/model/rescore';
import { bindThroughRecipe } from '../../core/prepare/bind';
import { withoutMatches } from '../../core/prepare/merge';
import type { TargetTransform } from '../../core/prepare/target';
import type { Table } from '../../core/table/table';
import { tidyLevels } from '../../core/table/tidy';
import type { Audit } from '../../protocol/audit';
import { modelFiles } from '../../protocol/audit-files';
import { loadModel, type LoadOptions } from '../../runtime/load-model';
import { OpenAudit } from './audit';
import type { Data } from './data';
import { modelInputs } from './inputs';
import type { Label } from './label';
import { bindMedium, cachedNetwork } from './network';
import { positiveOfLabel } from './positive';
import { candidateFeatures, requireLabel, trainStandIn } from './stand-in';

export interface OpenModel extends Binding {
  /** For a stand-in: the class that it predicts. */
  readonly standIn?: { readonly positive: string };
  /** Where the script transforms a quantity and `model` turns it back: the model as it was trained, and the way back. */
  readonly asTrained?: Model;
  readonly inverse?: (value: number) => number;
  /** What a regression model predicts, where that is not just the label: "log1p(charges)". */
  readonly target?: string;
  /** Set where its predictions cannot be set against the label. */
  readonly isOnUnknownScale?: boolean;
}

/** The script says how the model is fed, unless the user does. */
export const isScripted = ({ training, features, preprocessors }: Audit): boolean =>
  training?.recipe !== undefined && !features && !preprocessors?.length;

/** The model as its file has it, not yet bound to any data. With `decisions`, its scores are those of its own `predict`. */
export async function modelFile(
  { spec, request }: OpenAudit,
  { decisions, sparse, isRounded }: Pick<LoadOptions, 'decisions' | 'sparse' | 'isRounded'> = {},
): Promise<Model> {
  const { preprocessors, python, features, medium, image, classes, sideFiles = [] } = spec;
  const model = spec.model!;
  const network = medium && (await cachedNetwork(model, request));
  const bare = isScripted(spec);
  const isFloat32 = bare && spec.training?.recipe?.isFloat32;
  const compute = () => {
    request.stage(`Reading ${basename(model)}`);
    const media = { network, image, classes, pixelColumns: !medium };
    return loadModel(model, {
      preprocessors,
      python,
      features,
      bare,
      decisions,
      sparse,
      isFloat32,
      isRounded,
      ...media,
      threads: request.threads,
    });
  };
  const release = (loaded: Model) => loaded.dispose?.();
  return request.cache.get(
    {
      key: ['model', python, features, bare, decisions, sparse, isFloat32, isRounded, medium, image, classes],
      files: [...modelFiles(spec), ...sideFiles],
      compute,
      release,
    },
    request.job,
  );
}

export function bindToData(
  model: Model,
  audit: Audit,
  data: Pick<Data, 'table' | 'withIndex' | 'joined' | 'replayed'>,
): Binding {
  const table = data.withIndex;
  const scripted = data.replayed && isScripted(audit) && bindThroughRecipe(model, table, data.replayed);
  if (scripted) return scripted;
  const index = table.columns[0] === data.table.columns[0] ? undefined : table.columns[0];
  const usesIndex = index && matchInputs(model, [index.name]).share > 0;
  const roles = [audit.count, audit.weight, ...data.joined, usesIndex ? undefined : index?.name];
  const reserved = roles.filter((name) => name !== undefined);
  return bindModel(model, withoutMatches(table), { label: audit.label, features: audit.features, reserved });
}

/** A model that learnt the log of a quantity, say, gives that quantity. */
function inLabelsUnits(
  bound: Binding,
  transform: TargetTransform,
  label: Label | undefined,
  name: string,
): OpenModel {
  const { formula, inverse, isLog } = transform;
  const target = formula.replace(/\by\b/, () => name);
  if (!inverse) return { ...bound, target, isOnUnknownScale: label?.asTrained === undefined };
  const turned = withFinalLink(bound.model, eachMargin(inverse));
  const isExplainedAsLog = isLog && bound.model.structure?.scale === 'value';
  const model = isExplainedAsLog
    ? { ...turned, structure: { ...turned.structure!, scale: 'log-value' as const } }
    : turned;
  return { ...bound, model, asTrained: bound.model, inverse, target };
}

async function bindAndVerify(audit: OpenAudit, loaded: Model): Promise<OpenModel> {
  const { spec, request } = audit;
  const data = await audit.data();
  if (spec.medium) return bindMedium(loaded, spec.medium, spec, data.table);
  if (data.proof?.refusal) throw new InputError(data.proof.refusal);
  const binding = bindToData(loaded, spec, data);
  const [kept, label] = [await audit.kept(), await audit.label()];
  const anyScale = spec.anyScale === true || (data.isTrainingFile && data.proof?.provesRows);
  const options = { label: label?.asTrained ?? label?.column, anyScale };
  const model = await verifiedOn(
    binding.model,
    kept.takeAll(binding.rows),
    request.stage('Checking the model'),
    options,
  );
  const isAmount = model.task === 'regression' && !(label && tidyLevels(label.asTrained ?? label.column, 2));
  const transform = isAmount ? data.replayed?.targetTransform() : undefined;
  return transform
    ? inLabelsUnits({ ...binding, model }, transform, label, spec.training?.label ?? 'the label')
    : { ...binding, model };
}

export async function bindOrTrain(audit: OpenAudit): Promise<OpenModel> {
  const { model: path } = audit.spec;
  if (path !== undefined) {
    const loaded = await modelFile(audit, (await audit.data()).proof?.reading);
    return blaming(path, () => bindAndVerify(audit, loaded));
  }
  const label = requireLabel(await audit.label());
  const [rows, positive] = [candidateFeatures(audit, await audit.data()), positiveOfLabel(audit, label)];
  const truth = outcomesOf(labelClasses(label.column), positive);
  return {
    model: await trainStandIn(audit, rows, truth, audit.request.stage('Training a stand-in model')),
    rows,
    notes: [],
    standIn: { positive },
  };
}

/** What the model's own `predict` gives for some bound inputs: 1 for the class that it chooses, and otherwise 0. */
export async function ownDecisions(audit: OpenAudit, inputs: Table): Promise<Float64Array> {
  const loaded = await modelFile(audit, { decisions: true });
  const bound = await audit.cached(
    'deciding',
    modelInputs(audit.spec),
    async (own) => bindToData(loaded, own.spec, await own.data()).model,
  );
  return bound.predict(inputs, audit.request.job);
}

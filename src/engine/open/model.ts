import { blaming, InputError } from '../../core/errors';
import { labelClasses, outcomesOf } from '../../core/fairness/outcomes';
import { type Binding } from '../../core/model/bind/bind';
import { verifiedOn } from '../../core/model/bind/verify';
import { eachMargin } from '../../core/model/link';
import type { Model } from '../../core/model/model';
import { withFinalLink } from '../../core/model/rescore';
import type { TargetTransform } from '../../core/prepare/target';
import { tidyLevels } from '../../core/table/tidy';
import type { OpenAudit } from './audit';
import type { Label } from './label';
import { bindMedium } from './network';
import { positiveOfLabel } from './positive';
import { candidateFeatures, requireLabel, trainStandIn } from './stand-in';
import { bindToData, modelFile } from './model-file';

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
  const anyScale =
    spec.anyScale === true || data.observed !== undefined || (data.isTrainingFile && data.proof?.provesRows);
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

import { basename } from 'node:path';
import { blaming, InputError, refusal } from '../../core/errors';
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
import { candidateFeatures } from './preview-inputs';
import { goalOf, requireLabel, trainStandIn } from './stand-in';
import { bindToData, modelFile } from './model-file';
import { learnsQuantity } from '../../core/imitate/task';
import { holdsAmounts } from './predictions';

export interface OpenModel extends Binding {
  /** Set for a stand-in. Of two classes, `positive` is the one that it scores. */
  readonly standIn?: { readonly positive?: string };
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
  return withTarget(audit, { ...binding, model });
}

async function withTarget(audit: OpenAudit, binding: OpenModel): Promise<OpenModel> {
  const [{ model }, { spec }, data, label] = [binding, audit, await audit.data(), await audit.label()];
  const isAmount = model.task === 'regression' && !(label && tidyLevels(label.asTrained ?? label.column, 2));
  const transform =
    isAmount && !spec.training?.isLabelComputed ? data.replayed?.targetTransform() : undefined;
  return transform ? inLabelsUnits(binding, transform, label, spec.training?.label ?? 'the label') : binding;
}

async function preview(audit: OpenAudit): Promise<OpenModel> {
  const label = requireLabel(await audit.label());
  const [features, { positive: stated, training }] = [
    candidateFeatures(audit, await audit.data()),
    audit.spec,
  ];
  const train = async (values: ArrayLike<number>, classCount: number) =>
    trainStandIn(
      audit,
      features,
      await goalOf(audit, values, classCount),
      audit.request.stage('Training a stand-in model'),
    );
  const learnt = label.asTrained ?? label.column;
  const isAmount = (training?.learner && learnsQuantity(training.learner)) ?? holdsAmounts(learnt);
  if (isAmount && stated === undefined && learnt.kind === 'numeric') {
    const standIn = { ...(await train(learnt.values, 0)), standIn: {} };
    // Where the script's label cannot be replayed, the stand-in has learnt the column itself.
    return label.asTrained ? withTarget(audit, standIn) : standIn;
  }
  const classes = labelClasses(label.column);
  if (classes.labels.length > 2 && (training?.learner || stated === undefined)) {
    const { model, ...bound } = await train(classes.codes, classes.labels.length);
    return { ...bound, model: { ...model, classes: classes.labels }, standIn: {} };
  }
  const positive = positiveOfLabel(audit, label);
  return { ...(await train(outcomesOf(classes, positive), 2)), standIn: { positive } };
}

export async function bindOrTrain(audit: OpenAudit): Promise<OpenModel> {
  const { model: path, unread } = audit.spec;
  if (path !== undefined) {
    const loaded = await modelFile(audit, (await audit.data()).proof?.reading);
    return blaming(path, () => bindAndVerify(audit, loaded));
  }
  if (!unread) return preview(audit);
  const why = `${basename(unread.model)}: ${unread.reason}`;
  const standIn = await preview(audit).catch(refusal);
  if (standIn instanceof InputError) throw new InputError(`${why} A preview fails too: ${standIn.message}`);
  return { ...standIn, notes: [why, ...standIn.notes] };
}

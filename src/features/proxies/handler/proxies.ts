import { InputError } from '../../../core/errors';
import { createExplainer } from '../../../core/explain/shap/explainer';
import { findProxies } from '../../../core/proxies/proxies';
import type { Sample } from '../../../core/fairness/sample';
import { massesOf } from '../../../core/stats/moments';
import type { ProxiesResult, ProxySettings } from '../contract';
import type { OpenAudit } from '../../../engine/open/audit';
import { explainerOf } from '../../../engine/open/explainer';
import type { Decided } from '../../../engine/open/outputs';
import type { Handler, Request } from '../../../engine/request';
import { auditedCohort, scoreCopies, singleScores, withNotes } from '../../../engine/open/cohort';
import { groupShap, tableOfSample } from './group-shap';
import { setBy } from '../../../core/settings';
import { heldChecks, isAlarm } from '../../../core/fairness/check';
import type { References } from '../../../core/fairness/reference';
import { CRITERIA_INPUTS } from '../../../engine/open/inputs';
import { listed } from '../../../present/format';
import { comparedGroups } from '../../fairness/handler/audit';

/** NaN for those left out: the undecided, and with `qualified` all whose label is not the favourable one. */
function favourableScoresOf({ scores, decided, truth, context }: Decided, qualified: boolean): Float64Array {
  if (qualified && !truth)
    throw new InputError(`Only a label can say who is truly qualified${setBy('label')}.`);
  const [sign, deserving] = context.adverse ? [-1, 0] : [1, 1];
  const favourable = new Float64Array(decided.length);
  for (let row = 0; row < favourable.length; row++) {
    const isIn = decided[row] >= 0 && (!qualified || truth![row] === deserving);
    favourable[row] = isIn ? sign * (scores ?? decided)[row] : NaN;
  }
  return favourable;
}

/** The user's reference groups, or else one of the two that each failing gap is between, so that its causes are of that gap. */
async function referencesFor(audit: OpenAudit): Promise<References> {
  const { attributes, references = [] } = await comparedGroups(audit);
  const failing = attributes.flatMap((attribute) => {
    const pair = attribute.columns.length === 1 ? heldChecks(attribute).find(isAlarm)?.pair : undefined;
    if (!pair) return [];
    const [larger] = [pair.higher, pair.lower]
      .map(({ group }) => attribute.groups[group])
      .sort((a, b) => b.n - a.n);
    return { column: attribute.columns[0], value: larger.values[0] };
  });
  return [...references, ...failing];
}

async function hunt(
  audit: OpenAudit,
  { qualified, exact }: Required<ProxySettings>,
  request: Request,
): Promise<ProxiesResult> {
  const decided = await (qualified ? audit.decisions() : singleScores(audit));
  const { opened, context } = decided;
  const output = opened && ((await audit.positive()).output ?? { index: 0, reversed: false });
  const favourableScores = decided.kind
    ? decided.scores.map((score) => (context.adverse ? -score : score))
    : favourableScoresOf(decided, qualified);
  let traced: Pick<ProxiesResult, 'scale' | 'exact' | 'canBeExact'> = { exact: true };
  const explain = async (sample: Sample) => {
    // Where the rows are too many to explain, they are also too many to be the background.
    const explainer = sample.thinned
      ? createExplainer(opened!.model, {
          output: output!.index,
          seed: sample.seed,
          background: tableOfSample(sample),
          backgroundWeights: massesOf(sample),
        })
      : await explainerOf(audit, 'data', output!.index, exact);
    const shap = await groupShap(
      explainer,
      sample,
      output!.reversed !== context.adverse,
      request.stage('Tracing the gap'),
    );
    const canBeExact = (!shap.exact && opened!.model.structure !== undefined) || undefined;
    traced = { scale: explainer.scale, exact: shap.exact, canBeExact };
    request.stage('Looking for proxies');
    return shap;
  };
  const { attributes, notes } = await findProxies(
    {
      ...auditedCohort(audit, decided),
      references: await referencesFor(audit),
      favourableScores,
      explain: output && explain,
      pairs: true,
      everyRow: exact,
    },
    request.stage('Looking for proxies'),
  );
  const copies = scoreCopies(audit, decided);
  if (copies.length > 0) notes.push(`Left out, as the score in another form: ${listed(copies)}.`);
  return { attributes, context: withNotes(context, notes), ...traced, qualified };
}

export const proxies: Handler<'proxies'> = ({ audit, qualified = false, exact = false }, request) =>
  audit.remember('proxies', CRITERIA_INPUTS, [qualified, exact], (own) =>
    hunt(own, { qualified, exact }, request),
  );

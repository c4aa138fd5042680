import { basename, dirname } from 'node:path';
import { blaming, InputError, refusal } from '../../../core/errors';
import { setBy } from '../../../core/settings';
import { recipeKey } from '../../../core/prepare/recipe';
import { requireColumn } from '../../../core/table/table';
import { tidyLevels } from '../../../core/table/tidy';
import type { Audit } from '../../../protocol/audit';
import { isInside } from '../../../runtime/workspace-files';
import type { Fit } from '../../../script/analysis';
import type { GroupColumn } from '../../../script/mitigation/groups';
import { ScriptReader } from '../../../script/script-reader';
import type { Label } from '../../../engine/open/label';
import type { Handler } from '../../../engine/request';
import { readCells, scriptNeeds } from '../../../engine/workspace/scripts';
import type { Setting } from './setting';
import { chosenOption } from './choice';
import { promiseOf } from './promise';
import { areProbabilities } from '../../../engine/open/scores';
import { cutoffSentence } from '../document/changes';
import type { Remedy } from '../../../core/mitigate/methods';
import type { ScriptRule } from '../../../core/prepare/cutoffs';

/** The nearest folder that holds both the script and its data. */
function commonFolder(script: string, data: string): string {
  let folder = dirname(script);
  while (!isInside(folder, data) && folder !== dirname(folder)) folder = dirname(folder);
  return folder;
}

/** The fit that the audit describes: of those that learn the same way, the one that saves its model. */
function auditedFit(fits: readonly Fit[], { training, model }: Audit): number {
  const key = training?.recipe && recipeKey(training.recipe);
  const isAlike = ({ recipe }: Fit) => recipe !== undefined && recipeKey(recipe) === key;
  const saves = ({ savedTo }: Fit) => savedTo.some((path) => basename(path) === basename(model ?? ''));
  const saver = fits.findLastIndex((fit) => isAlike(fit) && saves(fit));
  const index = saver >= 0 ? saver : fits.findLastIndex(isAlike);
  if (index >= 0) return index;
  throw new InputError(
    'The fit that was audited is not in this script. If you have edited it, save it first.',
  );
}

function groupColumns({ grouping, decided }: Setting): GroupColumn[] {
  return grouping.columns.map((name, at) => {
    const isNumeric = requireColumn(decided.data.table, name, 'a protected attribute').kind === 'numeric';
    const values = grouping.values.map((each) => each[at]);

    return {
      name,
      values,
      kind: !isNumeric ? 'text' : grouping.banded?.includes(name) ? 'bands' : 'numbers',
    };
  });
}

/** Whether the positive class sorts last among the labels that the script trains on. */
function isPositiveLast({ asTrained, column }: Label, { truth }: Setting): boolean {
  const levels = tidyLevels(asTrained ?? column, 2);
  if (!levels) throw new InputError('The script can be edited only where it trains on two classes.');
  return levels.codes[truth.indexOf(1)] === 1;
}

/** Audits the edited script's rule, which must decide on each row as the option promised. */
async function requirePromise(
  { audit, decided, grouping, audited }: Setting,
  remedy: Remedy,
  rule: ScriptRule | undefined,
) {
  if (remedy.kind === 'retrain') return;
  const edited = audit.withScriptRule(rule);
  const found = await edited.outputs();
  const thresholdAt = (place: number) =>
    remedy.kind === 'threshold' ? remedy.threshold : remedy.groups[grouping.codes[place]][0].threshold;
  // A score that equals a group's common threshold may go either way when the classes are turned round.
  const differs = (at: number, place: number) => {
    const excess = decided.scores![at] - thresholdAt(place);
    return Math.abs(excess) > 1e-12 && (found.kind !== undefined || found.decided[at] !== +(excess > 0));
  };
  if (audited.some((at, place) => at >= 0 && differs(at, place)))
    throw new InputError(
      `After this edit the rule would be ${(await edited.rule()).text}, which does not give the promised decisions. Save the thresholds as a file instead.`,
    );
}

/** Moves the script's cut-off to where the retrained model selects as many people, or says that the user must. */
async function atTodaysVolume(
  { audit, decided: { context, scores } }: Setting,
  remedy: Remedy,
  edit: (cutoff: number) => readonly string[],
): Promise<{ cells?: readonly string[]; notes: string[] }> {
  const { isQuota, standing } = await audit.rule();
  // A quota keeps the volume by itself.
  if (remedy.kind !== 'retrain' || remedy.cutoff === undefined || isQuota) return { notes: [] };
  const isOnItsScale = remedy.givesProbabilities === (scores !== undefined && areProbabilities(scores));
  const cells = isOnItsScale && (await Promise.resolve(remedy.cutoff).then(edit).catch(refusal));
  if (!cells || cells instanceof InputError)
    return {
      notes: ["The script's cut-off is left as it is. Move it until as many people are selected as today."],
    };
  const moved = `${cutoffSentence(context, remedy.cutoff)} The script now does so, but the saved model does not hold it.`;
  const stated =
    standing === 'stated' ? [`A cut-off is stated for the audit${setBy('threshold')}: change it too.`] : [];
  return { cells, notes: [moved, ...stated] };
}

export const mitigatedScript: Handler<'mitigatedScript'> = async ({ audit, cells, ...choice }, request) => {
  const { script, training } = audit.settings;
  if (script === undefined || !training)
    throw new InputError('No training script is known for this audit, so there is none to edit.');
  const { setting, remedy, option } = await chosenOption(audit, choice, request);
  const [{ scores, output }, label] = [setting.decided, (await audit.label())!];
  if (audit.settings.scaledAges?.some(({ name }) => setting.grouping.columns.includes(name)))
    throw new InputError(
      'These groups are in years, and the script has only scaled ages. Save the option as a file instead.',
    );
  if (remedy.kind !== 'retrain' && !output)
    throw new InputError("These thresholds fit saved scores, which may not be those of the script's model.");
  if (remedy.kind !== 'retrain' && setting.decided.context.stale === 'certain')
    throw new InputError(
      'These thresholds fit the saved model, and the script has changed since. Run it again first.',
    );
  const original = cells ?? (await readCells(script));
  const place = { script, root: commonFolder(script, training.data) };
  const reader = new ScriptReader((needs) => scriptNeeds({ ...place, ...needs }, request));
  const { fits } = await reader.analyze(original);
  const { mitigatedCells, withCutoff, withPromise } = await import('../../../script/mitigation/edit');
  return blaming(script, async () => {
    const fitIndex = auditedFit(fits, audit.settings);
    const mitigation = {
      columns: groupColumns(setting),
      isPositiveLast: isPositiveLast(label, setting),
      hasProbabilities: scores !== undefined && areProbabilities(scores),
      seed: audit.seed,
    };
    const changed = mitigatedCells(original, reader.environment, fitIndex, { ...mitigation, remedy });
    await requirePromise(setting, remedy, (await reader.analyze(changed)).fits[fitIndex].rule);
    const { cells: edited = changed, notes } = await atTodaysVolume(setting, remedy, (cutoff) =>
      withCutoff(changed, reader.environment, fitIndex, mitigation, cutoff),
    );
    const promise = option && promiseOf(setting, option);
    return { cells: withPromise(edited, reader.environment, fitIndex, promise), notes };
  });
};

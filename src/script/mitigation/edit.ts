import type { Change, Remedy } from '../../core/mitigate/methods';
import type { ScriptEnvironment } from '../analysis';
import { analyzeScript } from '../analyze';
import { applyEdits, dropFeatureEdit } from '../drop-feature';
import { Draft } from './draft';
import type { Editing, Mitigation } from './editing';
import { addGroups } from './groups';
import { Outline } from './outline';
import { region, withoutEdit } from './regions';
import { fitSiteOf } from './site';
import { addThresholds } from './thresholds';
import { applyCosts, changeSettings, coarsen, decorrelate, resample, reweigh } from './training';

function withoutColumns(
  cells: readonly string[],
  environment: ScriptEnvironment,
  fitIndex: number,
  columns: readonly string[],
) {
  return columns.reduce(
    (sofar, column) => applyEdits(sofar, dropFeatureEdit(sofar, environment, fitIndex, column)),
    cells,
  );
}

function draftOf(cells: readonly string[], environment: ScriptEnvironment, fitIndex: number) {
  return { draft: new Draft(new Outline(cells)), fit: analyzeScript(cells, environment).fits[fitIndex] };
}

function withChange(
  cells: readonly string[],
  environment: ScriptEnvironment,
  fitIndex: number,
  mitigation: Mitigation,
  change: Change,
) {
  if (change.kind === 'drop') return withoutColumns(cells, environment, fitIndex, change.columns);
  const { draft, fit } = draftOf(cells, environment, fitIndex);
  const site = fitSiteOf(draft.outline, fit, change.kind !== 'settings' && change.kind !== 'coarsen');
  const uses = [site.features, site.label].map((rows) => ({ line: site.line, rows }));
  const editing: Editing = {
    ...mitigation,
    draft,
    environment,
    fit,
    site,
    addGroups: () => addGroups(draft, { uses, fit, environment }, mitigation.columns, 'training'),
  };
  if (change.kind === 'costs') applyCosts(editing, change);
  else if (change.kind === 'settings') changeSettings(editing, change);
  else if (change.kind === 'coarsen') coarsen(editing, change);
  else if (change.kind === 'reweigh') reweigh(editing);
  else if (change.kind === 'decorrelate') decorrelate(editing);
  else resample(editing, change.kind);
  return draft.cells;
}

/**
 * The script with a remedy applied to one of its fits, in its own variable names. Refuses what it cannot trace.
 * It replaces an earlier edit, except that thresholds fit the model that an edit to the training gave.
 */
export function mitigatedCells(
  given: readonly string[],
  environment: ScriptEnvironment,
  fitIndex: number,
  { remedy, ...mitigation }: Mitigation & { readonly remedy: Remedy },
): readonly string[] {
  const cells = withoutEdit(withoutEdit(given, 'promise'), 'thresholds');
  if (remedy.kind === 'retrain')
    return remedy.changes.reduce(
      (sofar, change) => withChange(sofar, environment, fitIndex, mitigation, change),
      withoutEdit(cells, 'training'),
    );
  const { draft, fit } = draftOf(cells, environment, fitIndex);
  addThresholds(draft, fit, environment, mitigation, remedy);
  return draft.cells;
}

/** Has the script decide from another score, as a retrained model must to select as many people. */
export function withCutoff(
  cells: readonly string[],
  environment: ScriptEnvironment,
  fitIndex: number,
  mitigation: Mitigation,
  threshold: number,
): readonly string[] {
  const { draft, fit } = draftOf(cells, environment, fitIndex);
  addThresholds(draft, fit, environment, mitigation, { kind: 'threshold', threshold }, true);
  return draft.cells;
}

/** `promise` is one line. */
export function withPromise(
  cells: readonly string[],
  environment: ScriptEnvironment,
  fitIndex: number,
  promise?: string,
): readonly string[] {
  if (promise === undefined) return cells;
  const { draft, fit } = draftOf(cells, environment, fitIndex);
  draft.atTopLevel(fit.span, region('promise', `# ${promise}`));
  return draft.cells;
}

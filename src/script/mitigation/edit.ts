import type { ScriptEnvironment } from '../analysis';
import { analyzeScript } from '../analyze';
import { applyEdits, dropFeatureEdit } from '../drop-feature';
import { Draft } from './draft';
import type { Editing, Mitigation } from './editing';
import { addGroups } from './groups';
import { Outline } from './outline';
import { withoutEdit } from './regions';
import { fitSiteOf } from './site';
import { addThresholds } from './thresholds';
import { applyCosts, decorrelate, resample, reweigh } from './training';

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

/**
 * The script with a remedy applied to one of its fits, in its own variable names. Refuses what it cannot trace.
 * It replaces an earlier edit, except that thresholds fit the model that an edit to the training gave.
 */
export function mitigatedCells(
  given: readonly string[],
  environment: ScriptEnvironment,
  fitIndex: number,
  mitigation: Mitigation,
): readonly string[] {
  const { remedy, columns } = mitigation;
  const isThresholds = remedy.kind === 'threshold' || remedy.kind === 'thresholds';
  const cells = isThresholds
    ? withoutEdit(given, 'thresholds')
    : withoutEdit(withoutEdit(given, 'thresholds'), 'training');
  if (remedy.kind === 'drop') return withoutColumns(cells, environment, fitIndex, remedy.columns);
  const outline = new Outline(cells);
  const draft = new Draft(outline);
  const fit = analyzeScript(cells, environment).fits[fitIndex];
  if (isThresholds) {
    addThresholds(draft, fit, environment, mitigation, remedy);
    return draft.cells;
  }
  const site = fitSiteOf(outline, fit);
  const editing: Editing = {
    ...mitigation,
    draft,
    fit,
    site,
    addGroups: () =>
      addGroups(
        draft,
        { uses: [site.features, site.label].map((rows) => ({ line: site.line, rows })), fit, environment },
        columns,
        'training',
      ),
  };
  if (remedy.kind === 'costs') applyCosts(editing, remedy);
  else if (remedy.kind === 'reweigh') reweigh(editing);
  else if (remedy.kind === 'decorrelate') decorrelate(editing);
  else resample(editing, remedy.kind);
  return draft.cells;
}

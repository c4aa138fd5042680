import { InputError } from '../../core/errors';
import type { ScriptEnvironment } from '../analysis';
import { analyzeScript } from '../analyze';
import { applyEdits, dropFeatureEdit } from '../drop-feature';
import { Draft } from './draft';
import { addGroups } from './groups';
import { Outline } from './outline';
import { addThresholds, decorrelate } from './predicting';
import { fitSiteOf } from './site';
import { applyCosts, resample, reweigh } from './training';
import type { Editing, Mitigation } from './editing';

function withoutColumns(
  cells: readonly string[],
  environment: ScriptEnvironment,
  fitIndex: number,
  columns: readonly string[],
) {
  return columns.reduce((sofar, column) => {
    const edits = dropFeatureEdit(sofar, environment, fitIndex, column);
    if (!edits)
      throw new InputError(`There is no safe way to drop "${column}" automatically. Remove it by hand.`);
    return applyEdits(sofar, edits);
  }, cells);
}

/** The script with a remedy applied to one of its fits, in its own variable names. Refuses what it cannot trace. */
export function mitigatedCells(
  cells: readonly string[],
  environment: ScriptEnvironment,
  fitIndex: number,
  mitigation: Mitigation,
): readonly string[] {
  const { remedy, columns } = mitigation;
  if (remedy.kind === 'drop') return withoutColumns(cells, environment, fitIndex, remedy.columns);
  const outline = new Outline(cells);
  const draft = new Draft(outline);
  const fit = analyzeScript(cells, environment).fits[fitIndex];
  const site = fitSiteOf(outline, fit);
  const editing: Editing = {
    ...mitigation,
    draft,
    fit,
    site,
    addGroups: () =>
      addGroups(draft, { line: site.line, rows: [site.features, site.label], fit, environment }, columns),
  };
  if (remedy.kind === 'threshold' || remedy.kind === 'thresholds') addThresholds(editing, remedy);
  else if (remedy.kind === 'costs') applyCosts(editing, remedy);
  else if (remedy.kind === 'reweigh') reweigh(editing);
  else if (remedy.kind === 'decorrelate') decorrelate(editing);
  else resample(editing, remedy.kind);
  return draft.cells;
}

import type { RowExplanations } from '../contract/attributions';
import type { Counterfactuals, LimeExplanations, RowPath, Trust } from '../contract/one-row';
import { sectionOf, type Section } from '../../../present/document';
import { methodSentence, reasonsTable, rowSentence } from './attributions';
import { counterfactualMethodSentence, counterfactualSentence, counterfactualTable } from './changes';
import { fitSentence, limeMethodSentence, limeSentence, limeTable } from './lime';
import { pathMethodSentence, pathSentence, pathTotalsTable, treeTable, treeTitle } from './path';
import {
  agreementSentence,
  faithfulnessSentence,
  gainsTable,
  topReasonsTable,
  stabilitySentence,
  stabilityTable,
} from './trust';

// Each explanation of one row as text, for the terminal and the developer's export.

export const shapSection = (shap: RowExplanations): Section =>
  sectionOf('SHAP', rowSentence(shap, 0), reasonsTable(shap, 0), methodSentence(shap));

export const limeSection = (lime: LimeExplanations, at: number): Section =>
  sectionOf(
    'LIME',
    limeSentence(lime, at),
    limeTable(lime, at),
    `${fitSentence(lime, at)} ${limeMethodSentence(lime)}`,
  );

export const pathSection = (path: RowPath): Section =>
  sectionOf(
    'Decision path',
    pathSentence(path),
    ...path.trees.flatMap((tree) => [treeTitle(tree), treeTable(path, tree)]),
    pathMethodSentence(path),
    pathTotalsTable(path),
  );

export const counterfactualSection = (result: Counterfactuals): Section =>
  sectionOf(
    'Counterfactuals',
    counterfactualSentence(result),
    counterfactualTable(result),
    counterfactualMethodSentence(result),
  );

export const trustSection = (trust: Trust): Section =>
  sectionOf(
    'Trust',
    agreementSentence(trust),
    topReasonsTable(trust),
    faithfulnessSentence(trust),
    gainsTable(trust),
    stabilitySentence(trust),
    stabilityTable(trust),
  );

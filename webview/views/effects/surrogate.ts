import type { RuleNode } from '../../../src/core/effects/surrogate/rules';
import { scoreName } from '../../../src/features/effects/document/scores';
import {
  conditionText,
  leafText,
  rulesTable,
  surrogateMethodSentence,
  surrogateSentence,
} from '../../../src/features/effects/document/surrogate';
import { capitalized } from '../../../src/present/format';
import type { Summarised } from '../../../src/features/effects/contract';
import { chart } from '../../charts/chart';
import { tree, type Branch } from '../../charts/tree';
import { chooser } from '../../ui/chooser';
import { aside, lead } from '../../ui/dom';
import { loading } from '../../ui/loading';
import { foldedTable } from '../../ui/table';
import type { View } from '../view';
import { scoreAxis } from './plots';

const SIZES = [4, 8, 16, 32];

function details(summary: Summarised) {
  const branchesOf = ({ children = [] }: RuleNode): Branch[] =>
    children.map((node) => ({
      label: conditionText(node.condition!),
      leaf: node.score === undefined ? undefined : { value: node.score, text: leafText(summary, node) },
      children: branchesOf(node),
    }));
  const axis = scoreAxis(summary, capitalized(scoreName(summary)));
  return [
    lead(surrogateSentence(summary)),
    summary.tree.children &&
      chart(tree('A small tree that imitates the model', branchesOf(summary.tree), axis)),
    foldedTable(rulesTable(summary)),
    aside(surrogateMethodSentence(summary)),
  ];
}

export const surrogate: View = ({ call, life }) =>
  chooser(
    'Size',
    SIZES.map((size) => `${size} rules`),
    1,
    (at) => loading(life, async (task) => details(await call('surrogate', { leaves: SIZES[at] }, task))),
  );

import { Option } from 'commander';
import { resolve } from 'node:path';
import { InputError } from '../../../core/errors';
import {
  gamingSentences,
  interactionsTable,
  methodSentence,
  reasonsTable,
  rowSentence,
  summarySentence,
  summaryTable,
} from '../../../present/explanations';
import { limeSection } from '../../../present/local/sections';
import type { Background, RowRange } from '../../../protocol/explain';
import { defineCommand } from '../../command';
import { rowRange } from '../../flags';
import { tableLines } from '../../terminal';
import { kernelWidthOption, sectionText } from './options';

interface Flags {
  rows?: RowRange;
  method: 'shap' | 'lime';
  background: Background;
  summary?: boolean;
  interactions?: boolean;
}

const background = (text: string): Background =>
  text === 'data' || text === 'none' ? text : { file: resolve(text) };

export const explainCommand = defineCommand<Flags>({
  name: 'explain',
  description: "split predictions among the data's columns",
  options: [
    new Option('--rows <rows>', '7, 0-99 or all, counted from 0').argParser(rowRange),
    new Option('--method <method>').choices(['shap', 'lime']).default('shap'),
    kernelWidthOption(),
    new Option('--background <background>', 'data, a file, or none for path-dependent')
      .argParser(background)
      .default('data'),
    new Option('--summary', 'the mean absolute value of each feature'),
    new Option('--interactions', 'values for pairs of features').conflicts('summary'),
  ],
  async run({ flags, call, plan, warn }) {
    const { rows, background } = flags;
    if (!flags.summary && rows === undefined)
      throw new InputError('Say which rows to explain (--rows 7), or ask for --summary.');
    const params = { audit: (await plan()).audit, rows: rows ?? 'all', background };
    const isLime = flags.method === 'lime';
    if (isLime && flags.interactions)
      throw new InputError('LIME has no values for pairs. Use --method shap.');
    if (flags.summary) {
      const json = await call(isLime ? 'summarizeLime' : 'summarize', params);
      warn([...json.notes, ...gamingSentences(json)]);
      return {
        json,
        text: () => [[summarySentence(json), ...tableLines(summaryTable(json))], [methodSentence(json)]],
      };
    }
    if (flags.interactions) {
      const json = await call('interactions', params);
      warn(json.notes);
      return { json, text: () => [tableLines(interactionsTable(json)), [methodSentence(json)]] };
    }
    if (isLime) {
      const json = await call('lime', params);
      warn(json.notes);
      return { json, text: () => json.rows.flatMap((_, at) => sectionText(limeSection(json, at))) };
    }
    const json = await call('explain', params);
    warn(json.notes);
    const text = () => [
      ...json.rows.map((_, at) => [rowSentence(json, at), ...tableLines(reasonsTable(json, at))]),
      [methodSentence(json)],
    ];
    return { json, text };
  },
});

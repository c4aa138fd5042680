import { InvalidArgumentError, Option } from 'commander';
import { counterfactualsDocument, whatIfDocument } from '../document/changes';
import { defineCommand } from '../../../cli/command';
import { list, wholeNumber } from '../../../cli/flags';
import { kernelWidthOption, rowOption } from './options';
import { pathDocument } from '../document/path';
import { trustDocument } from '../document/trust';

export const pathCommand = defineCommand<{ row: number; trees?: number }>({
  name: 'path',
  description: "follow one row through a model's trees",
  options: [
    rowOption().makeOptionMandatory(),
    new Option('--trees <n>', 'how many of the most telling trees to spell out (3)').argParser(
      wholeNumber(1),
    ),
  ],
  async run({ flags: { row, trees }, call, plan }) {
    const json = await call('decisionPath', { audit: (await plan()).audit, row, trees });
    return { json, document: () => pathDocument(json) };
  },
});

export const counterfactualsCommand = defineCommand<{ row: number; options?: number }>({
  name: 'counterfactuals',
  description: "find small changes that flip one row's decision",
  options: [
    rowOption().makeOptionMandatory(),
    new Option('--options <n>', 'how many to find (2 to 4)').argParser(wholeNumber(1)),
    new Option('--immutable <a,b>', 'columns that may not change').argParser(list),
    new Option('--increase-only <a,b>', 'columns that may only rise').argParser(list),
    new Option('--decrease-only <a,b>', 'columns that may only fall').argParser(list),
  ],
  async run({ flags: { row, options }, call, plan }) {
    const json = await call('counterfactuals', { audit: (await plan()).audit, row, options });
    return { json, document: () => counterfactualsDocument(json) };
  },
});

type Edits = [string, string][];

function edit(text: string, earlier: Edits = []): Edits {
  const [, column, value] = /^([^=]+)=(.*)$/.exec(text) ?? [];
  if (column === undefined)
    throw new InvalidArgumentError('Give a column and its value, as in income=52000.');
  return [...earlier, [column, value]];
}

export const whatIfCommand = defineCommand<{ row: number; set?: Edits }>({
  name: 'what-if',
  description: 'score and explain one row with some values changed',
  options: [
    rowOption().makeOptionMandatory(),
    new Option('--set <column=value>', 'a change; repeat for more').argParser(edit),
  ],
  async run({ flags: { row, set = [] }, call, plan }) {
    const json = await call('whatIf', { audit: (await plan()).audit, row, edits: set });
    return { json, document: () => whatIfDocument(json) };
  },
});

export const trustCommand = defineCommand<{ row: number }>({
  name: 'trust',
  description: "test how faithful and stable one row's explanations are",
  options: [rowOption().makeOptionMandatory(), kernelWidthOption()],
  async run({ flags: { row }, call, plan }) {
    const json = await call('trust', { audit: (await plan()).audit, row });
    return { json, document: () => trustDocument(json) };
  },
});

import { Option } from 'commander';
import { contextSentence } from '../../present/context';
import {
  consistencySentence,
  consistencyTable,
  DISTANCE_SENTENCE,
  distanceTable,
  flipCaveat,
  flipSentence,
  flipTable,
  pairsSentence,
  pairsTable,
} from './document';
import { defineCommand } from '../../cli/command';
import { namedAmounts, number } from '../../cli/flags';
import { tableLines } from '../../cli/terminal';

export const individualsCommand = defineCommand({
  name: 'individuals',
  description: 'check that alike people get alike decisions',
  options: [
    new Option('--distance <a,b=2>', 'the columns that make people alike, with weights').argParser((text) =>
      namedAmounts(text, 1),
    ),
    new Option('--raw-units', "measure distance in the file's units, not in standard deviations"),
    new Option('--neighbours <k>', 'how many of the nearest to compare, the person included (5)').argParser(
      number,
    ),
  ],
  async run({ call, plan }) {
    const { audit } = await plan();
    const result = await call('individuals', { audit });
    const text = () => [
      [consistencySentence(result), ...tableLines(consistencyTable(result))],
      [DISTANCE_SENTENCE, ...tableLines(distanceTable(result))],
      [pairsSentence(result), ...(result.pairs.length > 0 ? tableLines(pairsTable(result)) : [])],
      ...(result.flipTests ?? []).map((test) => [
        flipSentence(test),
        ...(test.changed > 0 ? tableLines(flipTable(test)) : []),
      ]),
      [flipCaveat(result), contextSentence(result.context, 'the')],
    ];
    return { json: result, text };
  },
});

import { Option } from 'commander';
import { resolve } from 'node:path';
import { InputError } from '../../../core/errors';
import { contextSentence } from '../../../present/context';
import { whole } from '../../../present/format';
import {
  comparisonSentence,
  flippedRowsTable,
  flipsTable,
  gapChangesTable,
  relianceSentence,
  relianceTable,
} from '../document/changes';
import type { Audit } from '../../../protocol/audit';
import { defineCommand } from '../../../cli/command';
import { tableLines } from '../../../cli/terminal';

interface Flags {
  against?: string;
  againstScore?: string;
  againstPrediction?: string;
}

const ROWS_PRINTED = 10;

export const compareCommand = defineCommand<Flags>({
  name: 'compare',
  description: 'show what changed from an earlier model to this one, on the same rows',
  options: [
    new Option('--against <file>', 'the earlier model'),
    new Option('--against-score <column>', 'its saved scores').conflicts('against'),
    new Option('--against-prediction <column>', 'its saved decisions').conflicts(['against', 'againstScore']),
  ],
  async run({ flags, call, plan }) {
    const { against, againstScore: score, againstPrediction: prediction } = flags;
    if ((against ?? score ?? prediction) === undefined)
      throw new InputError('Name the earlier model (--against).');
    const { audit } = await plan();
    const other: Audit = {
      ...audit,
      model: against && resolve(against),
      score,
      prediction,
      preview: undefined,
    };
    const json = await call('compare', { audit, against: other });
    const text = () => [
      [comparisonSentence(json), ...tableLines(gapChangesTable(json.attributes))],
      tableLines(flipsTable(json.attributes)),
      json.reliance.length > 0
        ? [relianceSentence(json.reliance), ...tableLines(relianceTable(json.reliance))]
        : [],
      json.flipped.length > 0
        ? [
            'The first rows that flipped:',
            ...tableLines(flippedRowsTable({ flipped: json.flipped.slice(0, ROWS_PRINTED) })),
          ]
        : [],
      [contextSentence(json.context, whole(json.rows))],
    ];
    return { json, text };
  },
});

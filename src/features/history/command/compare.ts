import { Option } from 'commander';
import { resolve } from 'node:path';
import { InputError } from '../../../core/errors';
import type { Audit } from '../../../protocol/audit';
import { defineCommand } from '../../../cli/command';
import { comparisonDocument } from '../document/comparison';

interface Flags {
  against?: string;
  againstScore?: string;
  againstPrediction?: string;
}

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
    return { json, document: () => comparisonDocument(json) };
  },
});

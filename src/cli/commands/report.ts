import { Option } from 'commander';
import { InputError } from '../../core/errors';
import { REPORT_MARK } from '../../engine/report/page';
import { AUDIENCES, type Audience } from '../../protocol/audiences';
import { defineCommand } from '../command';
import { writeOutput } from '../output-file';
import { rowOption } from './explain/options';
import { criterionOptions } from './fairness/options';

interface Flags {
  out?: string;
  card?: string;
  for: Audience;
  row?: number;
  alternatives: boolean;
}

export const reportCommand = defineCommand<Flags>({
  name: 'report',
  description: 'write one offline HTML file, a Markdown model card, or both',
  options: [
    new Option('--out <file>', 'the HTML report'),
    new Option('--card <file>', 'the model card'),
    new Option('--for <audience>').choices(AUDIENCES).default('developer'),
    rowOption(),
    new Option('--no-alternatives', 'do not try mitigations, which take longest'),
    ...criterionOptions(),
  ],
  async run({ flags, call, plan }) {
    const { out, card } = flags;
    if (out === undefined && card === undefined)
      throw new InputError('Say where to write it (--out FILE.html, --card FILE.md).');
    const chosen = await plan();
    const result = await call('report', {
      audit: chosen.audit,
      title: chosen.title,
      audience: flags.for,
      row: flags.row,
      withAlternatives: flags.alternatives,
    });
    if (out !== undefined) await writeOutput(out, result.html, REPORT_MARK);
    if (card !== undefined) await writeOutput(card, result.card, '# Model card: ');
    return {
      json: { out, card },
      text: () => [[out, card].flatMap((path) => (path === undefined ? [] : [`Wrote ${path}.`]))],
    };
  },
});

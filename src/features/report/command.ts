import { Option } from 'commander';
import { InputError } from '../../core/errors';
import { REPORT_MARK } from './handler/page';
import { AUDIENCES, type Audience } from '../audiences/contract';
import { defineCommand } from '../../cli/command';

import { rowOption } from '../explain/command/options';
import { criterionOptions } from '../../cli/criterion-options';
import { isSealed, sealed } from '../../runtime/sealed-markdown';
import { checkDestinations, writeFiles } from '../../runtime/write-files';
import { forceOption } from '../../cli/flags';

interface Flags {
  out?: string;
  card?: string;
  for: Audience;
  row?: number;
  alternatives: boolean;
  search?: boolean;
  appendix?: boolean;
  force?: boolean;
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
    new Option(
      '--search',
      'also search for a less discriminatory model, and list all that was tried',
    ).implies({ alternatives: true }),
    new Option('--appendix', "add every group, criterion and curve to a developer's report"),
    forceOption(),
    ...criterionOptions(),
  ],
  async run({ flags, call, plan }) {
    const { out, card } = flags;
    if (out === undefined && card === undefined)
      throw new InputError('Say where to write it (--out FILE.html, --card FILE.md).');
    const page =
      out === undefined
        ? []
        : [{ path: out, isEarlier: (text: string) => text.slice(0, 1024).includes(REPORT_MARK) }];
    const markdown = card === undefined ? [] : [{ path: card, isEarlier: isSealed }];
    await checkDestinations([...page, ...markdown], flags.force);
    const chosen = await plan();
    const result = await call('report', {
      audit: chosen.audit,
      title: chosen.title,
      audience: flags.for,
      row: flags.row,
      withAlternatives: flags.alternatives,
      withSearch: flags.search,
      withAppendix: flags.appendix,
    });
    await writeFiles(
      [
        ...page.map((each) => ({ ...each, content: result.html })),
        ...markdown.map((each) => ({ ...each, content: sealed(result.card) })),
      ],
      flags.force,
    );
    return {
      json: { out, card },
      document: () => [out, card].map((path) => path !== undefined && `Wrote ${path}.`),
    };
  },
});

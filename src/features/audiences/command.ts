import { Option } from 'commander';
import { InputError } from '../../core/errors';
import { audienceDocument, savedReasonsSentence } from './document';
import { markdownOf } from '../../present/markdown';
import { AUDIENCES, type Audience } from './contract';

import { defineCommand } from '../../cli/command';
import { forceOption, list } from '../../cli/flags';
import { rowOption } from '../explain/command/options';
import { writeFiles } from '../../runtime/write-files';
import { verbatim } from '../../present/document';

interface Flags {
  for: Audience;
  row?: number;
  declined?: boolean;
  out?: string;
  force?: boolean;
}

export const exportCommand = defineCommand<Flags>({
  name: 'export',
  description: 'write an explanation for an applicant, a regulator or a developer, as Markdown',
  options: [
    new Option('--for <audience>').choices(AUDIENCES).makeOptionMandatory(),
    rowOption(),
    new Option('--declined', "every declined applicant's reasons, as one CSV table").conflicts('row'),
    new Option('--easy-to-game <a,b>', 'columns to warn of, if the model leans on them').argParser(list),
    new Option('--out <file>', 'in place of standard output'),
    forceOption(),
  ],
  async run({ flags, call, plan }) {
    if (flags.for === 'regulator' && flags.row !== undefined)
      throw new InputError("A regulator's export holds no individual rows. Leave out --row.");
    if (flags.declined) {
      const { out, force } = flags;
      if (flags.for !== 'applicant' || out === undefined)
        throw new InputError('--declined goes with --for applicant and --out reasons.csv.');
      const saved = await call('saveReasons', { audit: (await plan()).audit, out, force });
      return { json: saved, document: () => savedReasonsSentence(saved, out) };
    }
    const { audit } = await plan();
    const { content } = await call('exportFor', {
      audit,
      audience: flags.for,
      row: flags.row,
    });
    const markdown = markdownOf(audienceDocument(content));
    if (flags.out === undefined)
      return { json: content, document: () => verbatim(markdown.trimEnd().split('\n')) };
    const saved = flags.json ? `${JSON.stringify(content)}\n` : markdown;
    await writeFiles([{ path: flags.out, content: saved }], flags.force);
    return { json: content, document: () => `Wrote ${flags.out}.` };
  },
});

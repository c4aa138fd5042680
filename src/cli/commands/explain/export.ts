import { Option } from 'commander';
import { InputError } from '../../../core/errors';
import { audienceDocument } from '../../../present/audiences';
import { markdownOf } from '../../../present/markdown';
import { AUDIENCES, type Audience } from '../../../protocol/audiences';
import { writeWhole } from '../../../runtime/files';
import { writeNewFile } from '../../../runtime/new-file';
import { defineCommand } from '../../command';
import { list } from '../../flags';
import { rowOption } from './options';

export const exportCommand = defineCommand<{ for: Audience; row?: number; out?: string; force?: boolean }>({
  name: 'export',
  description: 'write an explanation for an applicant, a regulator or a developer, as Markdown',
  options: [
    new Option('--for <audience>').choices(AUDIENCES).makeOptionMandatory(),
    rowOption(),
    new Option('--easy-to-game <a,b>', 'columns to warn of, if the model leans on them').argParser(list),
    new Option('--out <file>', 'in place of standard output'),
    new Option('--force', 'replace that file if it exists'),
  ],
  async run({ flags, call, plan }) {
    if (flags.for === 'regulator' && flags.row !== undefined)
      throw new InputError("A regulator's export holds no individual rows. Leave out --row.");
    const { audit } = await plan();
    const { content } = await call('exportFor', {
      audit,
      audience: flags.for,
      row: flags.row,
    });
    const markdown = markdownOf(audienceDocument(content));
    if (flags.out === undefined) return { json: content, text: () => [markdown.trimEnd().split('\n')] };
    const saved = flags.json ? `${JSON.stringify(content)}\n` : markdown;
    if (flags.force) await writeWhole(flags.out, saved);
    else await writeNewFile(flags.out, saved, 'It exists already. To replace it, give --force.');
    return { json: content, text: () => [[`Wrote ${flags.out}.`]] };
  },
});

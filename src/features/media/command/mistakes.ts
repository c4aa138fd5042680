import { Option } from 'commander';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../../core/errors';
import type { Medium } from '../../../core/model/model';
import { counted } from '../../../present/format';
import { glanceSentence } from '../../images/document';
import * as present from '../document/mistakes';
import { truncationNotes, wordsSentence } from '../../text/document/words';
import type { SpecimenSource } from '../contract';
import { defineCommand, type Invocation } from '../../../cli/command';
import { count, forceOption } from '../../../cli/flags';
import { writeFiles, type OutputFile } from '../../../runtime/write-files';
import { heatMapFile } from '../../images/command';
import { section } from '../../../present/document';

interface Flags {
  group?: number;
  limit?: number;
  out?: string;
  force?: boolean;
}

/** A quick explanation of one row, and a sentence on it. */
type Glance = (
  source: SpecimenSource,
  invocation: Invocation<Flags>,
) => Promise<{ json: object; text: string; file?: OutputFile }>;

const GLANCES: Record<Medium, Glance> = {
  async image(source, { call, flags: { out } }) {
    const result = await call('explainImage', source);
    const file = out === undefined ? undefined : heatMapFile(join(out, `row-${source.row}.png`), result);
    return { json: { ...result, png: undefined }, text: glanceSentence(result), file };
  },
  async text(source, { call }) {
    const json = await call('explainText', { ...source, isGlance: true });
    return { json, text: [wordsSentence(json), ...truncationNotes(json)].join(' ') };
  },
};

export const mistakesCommand = defineCommand<Flags>({
  name: 'mistakes',
  description: "show an image or text model's mistakes in its worst group, and what it looked at",
  options: [
    new Option('--group <n>', 'the group in this place of the ranking; 1 is the worst').argParser(count),
    new Option('--limit <n>', 'how many mistakes to explain (8)').argParser(count),
    new Option('--out <folder>', "write each image's heat map there"),
    forceOption(),
  ],
  async run(invocation) {
    const { call, plan, flags } = invocation;
    const { audit } = await plan();
    if (flags.out !== undefined && audit.medium === 'text') throw new InputError('--out is for images.');
    const result = await call('mistakes', { audit, group: (flags.group ?? 1) - 1, limit: flags.limit });
    const glances: Awaited<ReturnType<Glance>>[] = [];
    for (const { row } of result.mistakes)
      glances.push(await GLANCES[result.medium]({ audit, row }, invocation));
    // Writing the files says what is wrong.
    if (flags.out !== undefined) await mkdir(flags.out, { recursive: true }).catch(() => undefined);
    await writeFiles(
      glances.flatMap(({ file }) => file ?? []),
      flags.force,
    );
    const document = () =>
      present.mistakesDocument(
        result,
        section(
          undefined,
          `${glances.length} of its ${counted(result.count, 'mistake')}:`,
          result.mistakes.map(
            (mistake, at) =>
              `  Row ${mistake.row}, ${present.mixUpPhrase(mistake)}: ${present.excerpt(mistake.input)}. ${glances[at].text}`,
          ),
        ),
      );
    const mistakes = result.mistakes.map((mistake, at) => ({ ...mistake, explanation: glances[at].json }));
    return { json: { ...result, mistakes }, document };
  },
});

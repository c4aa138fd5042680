import { Option as Flag } from 'commander';
import { extname, resolve } from 'node:path';
import { InputError, quoteList } from '../../core/errors';
import { methodOf, METHODS, MITIGATED_CRITERIA, type Method } from '../../core/mitigate/methods';
import { attributeName } from '../../present/groups';
import { mitigationCaveats } from './document/options';
import { BY_GROUP, optionWarnings } from './document/side-effects';
import type { Mitigations, Option } from './contract';

import { defineCommand } from '../../cli/command';
import { forceOption, list } from '../../cli/flags';
import { checkDestinations } from '../../runtime/write-files';
import { section } from '../../present/document';
import { mitigationsDocument, optionDocument, everyOption } from './document/mitigations';

interface Flags {
  method?: Method;
  option?: string;
  criterion?: string;
  attribute?: string[];
  randomised?: boolean;
  out?: string;
  outScript?: string;
  force?: boolean;
}

function chosenOption({ options, skipped }: Mitigations, id: string | undefined): Option {
  const option = options.find((each) => (id === undefined ? each.suggested : each.id === id));
  if (option) return option;
  throw new InputError(
    skipped[0]?.reason ??
      `There is no option "${id}", only ${quoteList(
        options.map((each) => each.id),
        20,
      )}.`,
  );
}

export const mitigateCommand = defineCommand<Flags>({
  name: 'mitigate',
  description: 'compare ways to narrow a gap, and apply one',
  options: [
    new Flag('--method <name>', 'one method; every option is listed without it').choices(METHODS),
    new Flag('--option <name>', "one option of the list, in place of the method's best trade"),
    new Flag('--criterion <name>', "the audit's, or demographic parity, by default").choices(
      MITIGATED_CRITERIA,
    ),
    new Flag('--attribute <a,b>', 'a protected column, or several to cross; the first by default').argParser(
      list,
    ),
    new Flag('--randomised', 'let thresholds and reductions draw lots'),
    new Flag('--out <file>', 'a new file for the weights or data (.csv), or the thresholds (.json)'),
    new Flag('--out-script <file>', 'a new file for the training script with the option applied'),
    forceOption(),
  ],
  async run({ flags, call, plan, warn }) {
    const { criterion, attribute, randomised, out, outScript } = flags;
    const method = flags.method ?? methodOf(flags.option ?? '');
    if (!method && flags.option !== undefined)
      throw new InputError(`There is no option "${flags.option}". Leave --option out to list them.`);
    if (!method && (out ?? outScript) !== undefined)
      throw new InputError('Say what to write, with --method or --option.');
    const written = [out, outScript].filter((path) => path !== undefined);
    await checkDestinations(
      written.map((path) => ({ path })),
      flags.force,
    );
    const { audit } = await plan();
    const kind = extname(audit.script ?? '').toLowerCase();
    if (kind && outScript !== undefined && extname(outScript).toLowerCase() !== kind)
      throw new InputError(`The script is a ${kind} file, so --out-script must name one too.`);
    const question = { audit, criterion, attribute, randomised };
    const result = await call('mitigations', { ...question, method });
    if (!attribute && result.protected.length > 1)
      warn([
        `Narrowing the gap for ${attributeName(result.columns)}. For another, or an intersection, give --attribute.`,
      ]);
    if (!method)
      return {
        json: { ...result, before: result.model },
        document: () => [
          mitigationsDocument(result),
          result.options.some(({ method }) => method === 'thresholds') &&
            section(undefined, `Thresholds by group: ${BY_GROUP}`),
          section(undefined, 'For the side effects of one, give --option with its name.'),
        ],
      };

    const option = chosenOption(result, flags.option);
    const choice = { ...question, option: option.id };
    const paths = { out: out && resolve(out), outScript: outScript && resolve(outScript) };
    if (written.length > 0) await call('saveMitigation', { ...choice, ...paths, force: flags.force });
    if (flags.json) warn(optionWarnings(result, option));
    return {
      json: { ...result, ...option, written },
      document: () => [
        optionDocument(result, option),
        result.options.length > 1 && everyOption(result),
        mitigationCaveats(result),
        section(
          undefined,
          written.map((path) => `Wrote ${path}.`),
        ),
      ],
    };
  },
});

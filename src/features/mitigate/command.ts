import { InvalidArgumentError, Option as Flag } from 'commander';
import { extname, resolve } from 'node:path';
import { InputError, quoteList } from '../../core/errors';
import { methodOf, METHODS, MITIGATED_CRITERIA, type Method } from '../../core/mitigate/methods';
import { attributeName } from '../../present/groups';
import { mitigationCaveats } from './document/options';
import { BY_GROUP, optionWarnings } from './document/side-effects';
import { UTILITY_METRICS, type UtilityMetric } from '../../core/mitigate/utility';
import { promiseDocument } from './document/promise';
import { everythingTried, searchVerdict } from './document/search';
import type { Mitigations, Option, Question } from './contract';

import { defineCommand } from '../../cli/command';
import { count, forceOption, list, number } from '../../cli/flags';
import { checkDestinations } from '../../runtime/write-files';
import { lead, section } from '../../present/document';
import { mitigationsDocument, optionDocument, everyOption } from './document/mitigations';

interface Flags extends Omit<Question, 'metric'> {
  method?: Method;
  option?: string;
  metric?: UtilityMetric;
  missCost?: number;
  out?: string;
  outScript?: string;
  force?: boolean;
}

function notNegative(text: string): number {
  if (number(text) >= 0) return number(text);
  throw new InvalidArgumentError('It must not be negative.');
}

/** Undefined where having none is a result: a search that found nothing better, or a change that cannot be measured. */
function chosenOption({ options, skipped, search }: Mitigations, id: string | undefined): Option | undefined {
  const option = options.find((each) => (id === undefined ? each.suggested : each.id === id));
  if (option ?? skipped[0]?.canApply ?? (id === undefined && search)) return option;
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
    new Flag(
      '--metric <name>',
      "what options are judged by; the script's own, or else recall, by default",
    ).choices(UTILITY_METRICS),
    new Flag('--miss-cost <n>', 'judge by costs: a missed positive costs as much as n false ones')
      .argParser(notNegative)
      .conflicts('metric'),
    new Flag('--any-volume', "let options select more or fewer people than today's rule"),
    new Flag('--budget <n>', 'how many ways to train a search may try; 30 by default').argParser(count),
    new Flag('--max-loss <points>', 'how much of the metric a search may give up; 2 by default').argParser(
      (text) => notNegative(text) / 100,
    ),
    new Flag('--allow-group', "let a search recommend deciding with each person's group"),
    new Flag('--randomised', 'let thresholds and reductions draw lots'),
    new Flag('--out <file>', 'a new file for the weights or data (.csv), or the thresholds (.json)'),
    new Flag('--out-script <file>', 'a new file for the training script with the option applied'),
    forceOption(),
  ],
  async run({ flags, call, plan, warn }) {
    const { criterion, attribute, randomised, anyVolume, budget, maxLoss, allowGroup, out, outScript } =
      flags;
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
    const metric = flags.missCost ?? flags.metric;
    const question = {
      audit,
      criterion,
      attribute,
      randomised,
      metric,
      anyVolume,
      budget,
      maxLoss,
      allowGroup,
    };
    const result = await call('mitigations', { ...question, method });
    const promise = method ? null : await call('keptPromise', { audit });
    if (!attribute && result.protected.length > 1)
      warn([
        `Narrowing the gap for ${attributeName(result.columns)}. For another, or an intersection, give --attribute.`,
      ]);
    if (!method)
      return {
        json: { ...result, before: result.model, promise },
        document: () => [
          promiseDocument(promise),
          mitigationsDocument(result),
          result.options.some(({ method }) => method === 'thresholds') &&
            section(undefined, `Thresholds by group: ${BY_GROUP}`),
          section(
            undefined,
            'For the side effects of one, give --option with its name. To look further, give --method search.',
          ),
        ],
      };

    const option = chosenOption(result, flags.option);
    const verdict = result.search && searchVerdict(result, result.search);
    if (!option && verdict && written.length > 0)
      throw new InputError(`${verdict} To write a finalist all the same, name it with --option.`);
    const choice = { ...question, option: option?.id ?? `${method}-1` };
    const paths = { out: out && resolve(out), outScript: outScript && resolve(outScript) };
    if (written.length > 0) await call('saveMitigation', { ...choice, ...paths, force: flags.force });
    if (flags.json) warn(option ? optionWarnings(result, option) : [verdict ?? result.skipped[0].reason]);
    return {
      json: { ...result, before: result.model, after: null, ...option, written },
      document: () => [
        verdict && lead(verdict),
        option && optionDocument(result, option),
        result.options.length > Number(option !== undefined) && everyOption(result),
        everythingTried(result),
        mitigationCaveats(result),
        section(
          undefined,
          written.map((path) => `Wrote ${path}.`),
          outScript !== undefined &&
            option &&
            `Next: evenhand run ${outScript} && evenhand audit ${outScript}`,
        ),
      ],
    };
  },
});

import { Option } from 'commander';
import { DEFAULT_TREES } from '../../core/causal/forest';
import { InputError } from '../../core/errors';
import * as checks from './document/checks';
import type { CausalSettings } from './contract';
import { defineCommand } from '../../cli/command';
import { list, wholeNumber } from '../../cli/flags';
import { ESTIMATORS } from '../../core/causal/average';
import { causalDocument } from './document/study';

export const causalCommand = defineCommand<CausalSettings>({
  name: 'causal',
  needsOnlyData: true,
  description: 'estimate from the data what changing a column would do to an outcome',
  options: [
    new Option('--treatment <column>', 'what would be changed: two values, or an amount'),
    new Option('--treated <value>', 'the value that counts as treated, against all others'),
    new Option('--outcome <column>', 'what it may change; the label by default'),
    new Option('--controls <a,b>', 'columns measured before the treatment; all others by default').argParser(
      (text) => list(text).filter(Boolean),
    ),
    new Option('--method <name>', 'forest adds effects by row and group')
      .choices(['dml', 'forest'])
      .default('dml'),
    new Option(
      '--estimator <name>',
      'partially linear by default, unless the other plainly disagrees',
    ).choices(ESTIMATORS),
    new Option('--folds <n>', 'for cross-fitting (5)').argParser(wholeNumber(2, 20)),
    new Option('--repeats <n>', 'splits into folds (3; 1 above 20,000 rows)').argParser(wholeNumber(1, 100)),
    new Option('--trees <n>', `in the forest (${DEFAULT_TREES})`).argParser(wholeNumber(64, 20_000)),
  ],
  async run({ call, plan, warn, flags }) {
    const { method, estimator, folds, repeats, trees, json } = flags;
    const { audit } = await plan();
    // Here a given positive value is about the outcome, and a guessed label must not claim it.
    const asked = flags.positive !== undefined && !flags.label && audit.outcome;
    const result = await call('causal', {
      audit: asked && !audit.model ? { ...audit, label: asked } : audit,
      method,
      estimator,
      folds,
      repeats,
      trees,
      everyRow: json,
    });
    warn(result.suspects.map(checks.suspectSentence));
    if (!('ate' in result)) throw new InputError(`${audit.data}: ${checks.overlapSentence(result)}`);
    if (!audit.controls) warn([`Every other column is a control (--controls). ${checks.CONTROLS_WARNING}`]);
    if (json && result.overlap.verdict === 'partial') warn([checks.overlapSentence(result)]);
    return { json: result, document: () => causalDocument(result) };
  },
});

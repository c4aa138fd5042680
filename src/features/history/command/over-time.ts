import { compareReliance, compareRuns } from '../../../core/history/runs';
import { InputError } from '../../../core/errors';
import { ledgerOf } from '../../../runtime/ledger';
import { defineCommand } from '../../../cli/command';
import { runsDocument } from '../document/runs';
import { Option } from 'commander';
import { driftDocument } from '../document/drift';
import { PERIODS } from '../../../core/history/periods';
import {
  FEEDBACK_ASSUMPTIONS,
  assumptionsDocument,
  feedbackDocument,
  periodsDocument,
} from '../document/timelines';
import { number } from '../../../cli/flags';
import { criterionOption } from '../../../cli/criterion-options';

export const historyCommand = defineCommand({
  name: 'history',
  description: 'record this model in .evenhand/history.json, and compare it with the one before',
  async run({ call, plan }) {
    const chosen = await plan();
    const ledger = ledgerOf({ ...chosen, audit: { ...chosen.audit, history: true } });
    if (!ledger) throw new InputError('A preview has no history. Save the model first.');
    const runs = await call('history', { audit: chosen.audit, ledger });
    const [before, after] = runs.length > 1 ? runs.slice(-2) : [];
    const changes = before ? compareRuns(before, after) : [];
    const reliance = compareReliance(before?.reliance, after?.reliance);

    return { json: { runs, changes, reliance }, document: () => runsDocument(runs) };
  },
});

export const driftCommand = defineCommand({
  name: 'drift',
  needsOnlyData: true,
  description: 'find the columns, scores and groups that differ from a reference file',
  options: [new Option('--reference <file>', 'the earlier data, such as the training data')],
  async run({ flags, call, plan }) {
    const { audit } = await plan();
    // A file given on the command line comes before the one that evenhand.json names.
    const live = flags.data === undefined ? audit.live : undefined;
    const json = await call('drift', { audit: { ...audit, live } });
    return { json, document: () => driftDocument(json) };
  },
});

export const periodsCommand = defineCommand({
  name: 'periods',
  description: 'follow fairness period by period',
  options: [
    new Option('--date <column>', 'the column of dates'),
    new Option('--period <period>').choices(PERIODS),
    new Option('--date-order <order>', 'for dates such as 01/02/2024').choices(['day-first', 'month-first']),
    criterionOption(),
  ],
  async run({ call, plan }) {
    const chosen = await plan();
    const json = await call('periods', { audit: chosen.audit });
    return {
      json,
      document: () => periodsDocument(json),
    };
  },
});

export const feedbackCommand = defineCommand<{ rounds?: number }>({
  name: 'feedback',
  description: 'simulate retraining a stand-in model on its own decisions',
  options: [new Option('--rounds <n>', '6 by default').argParser(number), criterionOption()],
  async run({ flags, call, plan }) {
    const chosen = await plan();
    const result = await call('feedback', { audit: chosen.audit, rounds: flags.rounds });
    const document = () => [feedbackDocument(result), assumptionsDocument];
    return { json: { ...result, assumptions: FEEDBACK_ASSUMPTIONS }, document };
  },
});

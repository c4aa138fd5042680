import { Option } from 'commander';
import { version } from '../../../../package.json';
import type { RecordedRun } from '../../../core/compare/runs';
import { InputError } from '../../../core/errors';
import { counted } from '../../../present/format';
import { sarifOf, type Located } from '../../../present/sarif';
import { auditKey, ledgerOf } from '../../../runtime/ledger';
import { readRuns, updateRuns } from '../../../runtime/runs-store';
import { defineCommand } from '../../command';
import { writeOutput } from '../../output-file';
import { VERDICT_MARKS } from '../../terminal';
import { criterionOptions } from '../fairness/options';
import { isBlocking, verdictsOf, worseningsOf, type Outcome } from './gate';
import { locate } from './locate';

interface Flags {
  baseline?: string;
  writeBaseline?: string;
  sarif?: string;
}

const FAILED = 1;

const lineOf = ({ verdict, sentence, accepted }: Outcome) =>
  `${VERDICT_MARKS[verdict]} ${sentence}${verdict === 'fail' && accepted ? ` · accepted: ${accepted}` : ''}`;

export const checkCommand = defineCommand<Flags>({
  name: 'check',
  description: 'exit with status 1 if a check fails, or a gap is significantly wider than in a baseline',
  options: [
    ...criterionOptions(),
    new Option('--baseline <file>', 'a committed baseline to compare with'),
    new Option('--write-baseline <file>', 'record these results as the baseline'),
    new Option('--sarif <file>', 'write the findings as SARIF'),
  ],
  async run(invocation) {
    const { flags, call } = invocation;
    const plans = (await invocation.plans()).filter(({ audit }) => !audit.preview || flags.preview);
    if (plans.length === 0)
      throw new InputError(
        'No saved model was found, and a stand-in says nothing of yours. Train it first, or pass --preview.',
      );
    const baseline = flags.baseline === undefined ? undefined : await readRuns(flags.baseline);
    const audits: { title: string; checks: Outcome[] }[] = [];
    const located = new Map<string, Located>();
    const recorded = new Map<string, RecordedRun[]>();
    for (const plan of plans) {
      const held = await verdictsOf(plan, invocation);
      const checks = [
        ...held,
        ...(baseline ? await worseningsOf(plan, held, baseline, plans.length === 1, invocation) : []),
      ];
      audits.push({ title: plan.title, checks });
      await call('history', { audit: plan.audit, ledger: ledgerOf(plan) });
      if (flags.sarif !== undefined)
        for (const each of await locate(plan, checks, invocation)) located.set(JSON.stringify(each), each);
      if (flags.writeBaseline !== undefined)
        recorded.set(auditKey(plan), [await call('describeRun', { audit: plan.audit })]);
    }
    if (flags.sarif !== undefined)
      await writeOutput(
        flags.sarif,
        `${JSON.stringify(sarifOf([...located.values()], version), null, 2)}\n`,
        '"name": "Evenhand"',
      );
    if (flags.writeBaseline !== undefined)
      await updateRuns(flags.writeBaseline, (before) => new Map([...before, ...recorded]));

    const all = audits.flatMap(({ checks }) => checks);
    const failures = all.filter(isBlocking).length;
    const unsettled = all.filter(({ verdict }) => verdict === 'inconclusive').length;
    const summary = `${counted(failures, 'failure')} and ${unsettled} inconclusive, in ${counted(all.length, 'check')}.`;
    return {
      json: { passed: failures === 0, failures, audits },
      text: () => [...audits.map(({ title, checks }) => [title, ...checks.map(lineOf)]), [summary]],
      exitCode: failures > 0 ? FAILED : 0,
    };
  },
});

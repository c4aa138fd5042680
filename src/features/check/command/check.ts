import { Option } from 'commander';
import { version } from '../../../../package.json';
import type { RunsByAudit } from '../../../config/runs-file';
import type { RecordedRun } from '../../../core/history/runs';
import { InputError, refusal } from '../../../core/errors';
import { counted } from '../../../present/format';
import { sarifOf, type Located } from './sarif';
import type { Plan, Skipped } from '../../../protocol/workspace';
import { auditKey, ledgerOf } from '../../../runtime/ledger';
import { readRuns, updateRuns } from '../../../runtime/runs-store';
import { basisLines } from '../../../cli/basis';
import { defineCommand, noneRan, type Invocation } from '../../../cli/command';

import { criterionOptions } from '../../../cli/criterion-options';
import { judgeAudit, tellingOutcomes, verdictsOf, worseningsOf } from './gate';
import { locate } from './locate';
import { writeFiles, type OutputFile } from '../../../runtime/write-files';
import { forceOption } from '../../../cli/flags';
import { section, verdicts } from '../../../present/document';

interface Flags {
  baseline?: string;
  writeBaseline?: string;
  sarif?: string;
  failInconclusive?: boolean;
  force?: boolean;
}

const [FAILED, UNSETTLED] = [1, 2];

const notSaved = ({ title, unsaved, audit: { unread } }: Plan): Skipped => ({
  title,
  reason: unread
    ? `${unsaved}: ${unread.reason}`
    : `No saved model was found${unsaved ? ` at ${unsaved}` : ''}, and a stand-in says nothing of yours. Train it first, or pass --preview.`,
});

/** A baseline that cannot be compared leaves the audit unsettled, and its own failures standing. */
async function checkOne(
  plan: Plan,
  baseline: RunsByAudit | undefined,
  isOnly: boolean,
  invocation: Invocation<Flags>,
) {
  const result = await invocation.call('audit', { audit: plan.audit });
  const held = verdictsOf(plan, result);
  const isComparable = baseline && result.context.rule.standing !== 'unknown';
  const worse = isComparable
    ? await worseningsOf(plan, held, baseline, isOnly, invocation).catch(refusal)
    : [];
  const checks = [...held, ...(worse instanceof InputError ? [] : worse)];
  const { failures, open } = judgeAudit(result, checks, invocation.flags.failInconclusive ?? false);
  const recorded = await invocation
    .call('history', { audit: plan.audit, ledger: ledgerOf(plan) })
    .catch(refusal);
  return {
    plan,
    result,
    checks,
    failures,
    open: [...open, ...[worse, recorded].flatMap((each) => (each instanceof InputError ? each.message : []))],
  };
}

type Checked = Awaited<ReturnType<typeof checkOne>>;

async function writeResults(audits: readonly Checked[], invocation: Invocation<Flags>): Promise<void> {
  const { flags, call } = invocation;
  const files: OutputFile[] = [];
  if (flags.sarif !== undefined) {
    const located = new Map<string, Located>();
    for (const { plan, checks } of audits)
      for (const each of await locate(plan, checks, invocation)) located.set(JSON.stringify(each), each);
    const text = `${JSON.stringify(sarifOf([...located.values()], version), null, 2)}\n`;
    const isEarlier = (there: string) =>
      flags.force === true || /"driver": \{\s*"name": "Evenhand"/.test(there);
    files.push({ path: flags.sarif, content: text, isEarlier });
  }
  if (flags.writeBaseline === undefined) return writeFiles(files);
  const recorded = new Map<string, RecordedRun[]>();
  for (const { plan } of audits.filter(({ result }) => result.context.rule.standing !== 'unknown'))
    recorded.set(auditKey(plan), [await call('describeRun', { audit: plan.audit })]);
  await updateRuns(flags.writeBaseline, (before) => new Map([...before, ...recorded]), files);
}

/** Audits that the baseline records and that were not even tried. One audit goes with a baseline of one, whatever their names. */
function missingFrom(baseline: RunsByAudit, plans: readonly Plan[], file: string): Skipped[] {
  const tried = new Set(plans.map(auditKey));
  return (plans.length === 1 && baseline.size === 1 ? [] : [...baseline.keys()])
    .filter((key) => !tried.has(key))
    .map((title) => ({
      title,
      reason: `It is in the baseline, and did not run. Restore it, or remove it from ${file}.`,
    }));
}

export const checkCommand = defineCommand<Flags>({
  name: 'check',
  description: 'exit with status 0 only if every audit has run, on known facts, and nothing fails',
  options: [
    ...criterionOptions(),
    new Option('--baseline <file>', 'a committed baseline to compare with'),
    new Option('--write-baseline <file>', 'record these results as the baseline'),
    new Option('--sarif <file>', 'write the findings as SARIF'),
    forceOption(),
    new Option('--fail-inconclusive', 'also fail on a check that is inconclusive'),
  ],
  async run(invocation) {
    const { flags, script } = invocation;
    const planned = await invocation.plans();
    const plans = planned.plans.filter(({ audit }) => !audit.preview || flags.preview);
    const unsettled = [...planned.skipped, ...planned.unsaved.map(notSaved)];
    if (plans.length === 0 && unsettled.length === 0) unsettled.push(notSaved(planned.plans[0]));
    const baseline = flags.baseline === undefined ? undefined : await readRuns(flags.baseline);
    const audits: Checked[] = [];
    for (const plan of plans) {
      const checked = await checkOne(plan, baseline, plans.length === 1, invocation).catch(refusal);
      if (!(checked instanceof InputError)) audits.push(checked);
      const reasons = checked instanceof InputError ? [checked.message] : checked.open;
      unsettled.push(...reasons.map((reason) => ({ title: plan.title, reason })));
    }
    const isChosen = [script, flags.audit, flags.data, flags.model, flags.score, flags.prediction].some(
      Boolean,
    );
    if (baseline && !isChosen) unsettled.push(...missingFrom(baseline, plans, flags.baseline!));
    if (audits.length === 0) throw noneRan(unsettled);
    await writeResults(audits, invocation);

    const all = audits.flatMap(({ checks }) => checks);
    const failures = audits.reduce((sum, audit) => sum + audit.failures, 0);
    const inconclusive = all.filter(({ verdict }) => verdict === 'inconclusive').length;
    const summary = flags.failInconclusive
      ? `${counted(failures, 'failure')}, counting ${inconclusive} inconclusive, in ${counted(all.length, 'check')}.`
      : `${counted(failures, 'failure')} and ${inconclusive} inconclusive, in ${counted(all.length, 'check')}.`;
    const isOpen = failures === 0 && unsettled.length > 0;
    return {
      json: {
        passed: failures === 0 && !isOpen,
        failures,
        audits: audits.map(({ plan: { title }, result: { basis, leftOut }, checks }) => ({
          title,
          basis,
          leftOut,
          checks,
        })),
        unsettled,
      },
      document: () => [
        audits.map(({ plan, result, checks }) =>
          section(
            undefined,
            plan.title,
            basisLines(result),
            verdicts(
              tellingOutcomes(plan, result, checks, flags.failInconclusive ?? false).map(
                ({ verdict, sentence, accepted }) => ({
                  verdict,
                  sentence: `${sentence}${verdict === 'fail' && accepted ? ` · accepted: ${accepted}` : ''}`,
                }),
              ),
            ),
          ),
        ),
        isOpen
          ? `${summary} This is no pass: ${counted(unsettled.length, 'thing is', 'things are')} unsettled.`
          : summary,
      ],
      problems: unsettled,
      exitCode: failures > 0 ? FAILED : isOpen ? UNSETTLED : 0,
    };
  },
});

import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Verdict } from '../../core/fairness/gap';
import { FACT_NAMES, factLine, missingDecisions } from '../../present/basis';
import { departureSentences, guessesOf, withCaveats } from '../../present/context';
import { checkSentence } from '../../features/fairness/document/sentences';
import { counted } from '../../present/format';
import { attributeName } from '../../present/groups';
import type { Fact, FactName } from '../../protocol/basis';
import type { FoundFile, Plan } from '../../protocol/workspace';
import { setting } from '../settings';
import { withShortPaths } from '../text';
import { Run } from '../worker/run';
import type { Project } from './project';
import { statusOf } from './status';
import { type Acceptable, reasonAccepted, acceptedName } from '../../features/hints/document/acceptance';
import { isDataOnly } from '../../protocol/audit-files';
import { gapFindings, findingDetail } from '../../features/fairness/document/findings';

export interface Node extends vscode.TreeItem {
  readonly planId?: string;
  /** The data file that it lists. */
  readonly data?: string;
  readonly children?: () => Node[];
}

const icon = (name: string, colour?: string) =>
  new vscode.ThemeIcon(name, colour ? new vscode.ThemeColor(colour) : undefined);
const VERDICT_ICONS: Record<Verdict, vscode.ThemeIcon> = {
  fail: icon('error', 'problemsErrorIcon.foreground'),
  inconclusive: icon('question', 'problemsWarningIcon.foreground'),
  pass: icon('pass', 'testing.iconPassed'),
};
const ACCEPTED_ICON = icon('circle-slash');

/** The others are audited when they are unfolded. */
const MOST_UNFOLDED = 3;

const SAVED_OUTPUT_NODE: Node = {
  label: 'Audit saved scores or decisions…',
  iconPath: icon('add'),
  command: { title: 'Set up', command: 'evenhand.describeSavedOutput' },
};

function fileNode({ path, kind, description, problem, needsPython }: FoundFile): Node {
  const resourceUri = vscode.Uri.file(path);
  const cause = problem && withShortPaths(problem.replace(`${path}: `, ''));
  return {
    label: vscode.workspace.asRelativePath(path),
    ...(kind === 'data' && !problem && { data: path, contextValue: 'data' }),
    description: cause ?? description,
    tooltip: cause ?? path,
    iconPath: problem
      ? icon('warning', 'problemsWarningIcon.foreground')
      : icon({ model: 'package', data: 'table', script: 'file-code', config: 'json' }[kind]),
    command: needsPython
      ? { title: 'Run with Python', command: 'evenhand.allowPython', arguments: [[path]] }
      : {
          title: 'Open',
          command: kind === 'model' ? 'revealInExplorer' : 'vscode.open',
          arguments: [resourceUri],
        },
  };
}

function setupNodes({ plan, results }: Run): Node[] {
  const { audit, id } = plan;
  const basis = results.audit?.basis;
  const guessed = guessesOf(audit.guessed, basis);
  const change = (about?: FactName) => ({
    title: 'Change set-up',
    command: 'evenhand.changeSetup',
    arguments: [id, about],
  });
  const factNode = (fact: Fact): Node => ({
    label: `${FACT_NAMES[fact.fact]}: ${fact.text}`,
    description: fact.standing,
    tooltip: [factLine(fact), fact.question?.text].join('\n').trim(),
    iconPath: fact.question ? VERDICT_ICONS.inconclusive : icon('settings'),
    command: change(fact.fact),
  });
  const confirm = { title: 'Confirm', command: 'evenhand.confirmSetup', arguments: [id] };
  const departureNode = (label: string): Node => ({
    label,
    tooltip: label,
    iconPath: icon('warning'),
    command: change(),
  });
  return [
    ...departureSentences(plan).map(departureNode),
    ...(basis?.filter(({ fact }) => fact !== 'preparation').map(factNode) ?? [
      { label: 'Set-up…', iconPath: icon('settings'), command: change() },
    ]),
    ...(guessed.length > 0
      ? [{ label: 'Confirm these guesses', iconPath: icon('check'), command: confirm }]
      : []),
  ];
}

function resultNodes(run: Run): Node[] {
  const { audit } = run.results;
  const status = statusOf(run);
  if (!audit)
    return status
      ? [{ label: status.text, tooltip: status.text, iconPath: icon(status.icon), command: status.command }]
      : [];
  const isAccepted = (finding: Acceptable) => reasonAccepted(run.plan.audit.accepted, finding) !== undefined;
  const missing = missingDecisions(audit).map(({ column, sentence, isFailure }): Node => ({
    label: sentence,
    tooltip: sentence,
    iconPath: isAccepted({ rule: 'missing-decisions', subject: column })
      ? ACCEPTED_ICON
      : VERDICT_ICONS[isFailure ? 'fail' : 'inconclusive'],
    command: { title: 'Open', command: 'evenhand.open', arguments: [run.plan.id, { view: 'overview' }] },
  }));
  const gaps = gapFindings(audit, run.plan.audit.accepted).map((finding): Node => {
    const { attribute, check, accepted } = finding;
    const label = attributeName(attribute.columns);
    const sentence = withCaveats(checkSentence(attribute, check, audit), audit.context);
    const place = { view: 'fairness', attribute: attribute.columns };
    return {
      label,
      description: sentence.replace(`${label}: `, accepted === undefined ? '' : 'accepted · '),
      tooltip: `${sentence}\n${findingDetail(finding, audit)}`.trim(),
      iconPath: accepted === undefined ? VERDICT_ICONS[check.verdict] : ACCEPTED_ICON,
      command: { title: 'Open', command: 'evenhand.open', arguments: [run.plan.id, place] },
    };
  });
  return [...missing, ...gaps];
}

const acceptedNodes = ({ id, audit }: Plan): Node[] =>
  (audit.accepted ?? []).map((acceptance) => ({
    label: `Accepted: ${acceptedName(acceptance)}`,
    description: acceptance.reason,
    tooltip: `${acceptance.reason}\nClick to stop accepting it.`,
    iconPath: icon('discard'),
    command: { title: 'Stop accepting', command: 'evenhand.withdrawAcceptance', arguments: [id, acceptance] },
  }));

const dataOnlyNodes = ({ id }: Plan): Node[] => [
  ...Object.entries({ 'data-bias': 'Bias in the data', causal: 'Causal effects' }).map(([view, label]) => ({
    label,
    iconPath: icon('graph'),
    command: { title: 'Open', command: 'evenhand.open', arguments: [id, { view }] },
  })),
  SAVED_OUTPUT_NODE,
];

const nodesOf = (run: Run): Node[] => [...resultNodes(run), ...acceptedNodes(run.plan), ...setupNodes(run)];

/** The Evenhand view: each audit with its verdicts and set-up, then the files that were found. */
export class AuditTree implements vscode.TreeDataProvider<Node>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<Node | void>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly runs = new Map<string, Run>();
  private audits: readonly Node[] = [];
  private readonly subscription: vscode.Disposable;

  constructor(private readonly project: Project) {
    this.subscription = project.onDidChange(() => {
      for (const [id, run] of this.runs) {
        if (!project.plans.some((plan) => plan.id === id) && this.runs.delete(id)) run.stop();
      }
      this.changed.fire();
    });
  }

  getTreeItem(node: Node): Node {
    return node;
  }

  async getChildren(parent?: Node): Promise<Node[]> {
    if (parent) return parent.children?.() ?? [];
    if (!this.project.found) await this.project.ready();
    const { plans, files = [], unread = 0 } = { ...this.project.found, plans: this.project.plans };
    if (files.length === 0) return [];
    const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    this.audits = plans.map((plan, at): Node => ({
      id: plan.id,
      planId: plan.id,
      label: plan.title,
      description: plan.audit.script && !plan.audit.preview ? basename(plan.audit.script) : undefined,
      iconPath: icon('law'),
      contextValue: plan.audit.guessed?.length ? 'guessed audit' : 'audit',
      collapsibleState: at < MOST_UNFOLDED ? Expanded : Collapsed,
      children: () => this.auditNodes(plan),
    }));
    const passedOver =
      unread > 0
        ? [{ label: `${counted(unread, 'more file')} not looked into; name any in evenhand.json` }]
        : [];
    return [
      ...this.audits,

      {
        id: 'files',
        label: 'Files found',
        collapsibleState: Expanded,
        children: () => [...files.map(fileNode), ...passedOver],
      },
    ];
  }

  dispose(): void {
    this.subscription.dispose();
    this.changed.dispose();
  }

  private auditNodes(plan: Plan): Node[] {
    if (isDataOnly(plan.audit)) return dataOnlyNodes(plan);
    const run = this.runs.get(plan.id) ?? this.startRun(plan);
    run.follow(plan, this.project.revisionOf(plan), ['audit', 'history'], setting('autoAudit'));
    return nodesOf(run);
  }

  /** VS Code drops a click on an item that it is redrawing, so a run redraws only its own, and only for news. */
  private startRun(plan: Plan): Run {
    let shown = '';
    const run = new Run(plan, this.project, () => {
      const current = JSON.stringify(nodesOf(run));
      if (current !== shown) this.changed.fire(this.audits.find(({ id }) => id === plan.id));
      shown = current;
    });
    this.runs.set(plan.id, run);
    return run;
  }
}

import * as vscode from 'vscode';
import type { Plan } from '../protocol/workspace';
import type { OpenScripts } from './hints/open-scripts';
import { withoutIcons } from './text';
import type { Project } from './workspace/project';

/** Every audit that the user can see. An open script's own come first, since they follow unsaved edits. */
export class Plans {
  constructor(
    private readonly project: Project,
    private readonly scripts: OpenScripts,
  ) {}

  get all(): Plan[] {
    const live = this.scripts.all.flatMap((script) => script.runs.map((run) => run.plan));
    const all = [...live, ...this.project.plans];
    return all.filter((plan, at) => all.findIndex(({ id }) => id === plan.id) === at);
  }

  find(id: string | undefined): Plan | undefined {
    return this.all.find((plan) => plan.id === id);
  }

  /** Those that can explain the rows of a data file, trained models before stand-ins. */
  explaining(data: string): Plan[] {
    const ofFile = this.all.filter(({ audit }) => audit.data === data);
    return [...ofFile.filter(({ audit }) => audit.model), ...ofFile.filter(({ audit }) => audit.preview)];
  }

  /** The plan that a command's argument names or, from the palette, one that the user picks. */
  async choose(target?: string | { planId?: string }): Promise<Plan | undefined> {
    const named = this.find(typeof target === 'string' ? target : target?.planId);
    if (named) return named;
    await this.project.ready();
    const items = this.all.map((plan) => ({
      label: withoutIcons(plan.title),
      description: withoutIcons(vscode.workspace.asRelativePath(plan.audit.script ?? plan.audit.data)),
      plan,
    }));
    return (
      items.length > 1 ? await vscode.window.showQuickPick(items, { title: 'Which audit?' }) : items.at(0)
    )?.plan;
  }
}

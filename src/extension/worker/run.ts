import { Cancelled } from '../../core/errors';
import { failureOf, type Failure, type Progress } from '../../protocol/channel';
import type { Result } from '../../protocol/methods';
import type { Plan } from '../../protocol/workspace';
import type { Project } from '../workspace/project';

export type Step = 'profile' | 'audit' | 'history' | 'proxies';
export type Results = { [Name in Step]?: Result<Name> };

/** Proxies are traced only for yes-or-no decisions on a table's columns. */
const isPossible = (step: Step, { audit }: Results, plan: Plan) =>
  step === 'proxies'
    ? audit !== undefined && !audit.context.kind && !plan.audit.medium
    : step !== 'history' || audit !== undefined;

/** VS Code redraws lenses only after a pause in their changes, so frequent progress would hold results back. */
const PROGRESS_EVERY_MS = 1000;
/** What runs unasked gives up after this long, and waits for a click. */
const UNASKED_MS = 20_000;

/** One plan's results, kept up with its files and settings. */
export class Run {
  status: 'running' | 'waiting' | 'done' = 'waiting';
  progress?: Progress;
  failure?: Failure;
  /** These describe the current revision. */
  results: Results = {};
  /** An earlier revision's, to show as stale until the new ones are in. */
  previous: Results = {};

  private revision?: string;
  private steps: readonly Step[] = [];
  private controller?: AbortController;

  constructor(
    public plan: Plan,
    private readonly project: Pick<Project, 'call' | 'paramsOf'>,
    private readonly onChange: () => void,
  ) {}

  isAt(revision: string): boolean {
    return revision === this.revision;
  }

  follow(plan: Plan, revision: string, steps: readonly Step[], automatic: boolean): void {
    const isSame = this.isAt(revision) && steps.join() === this.steps.join();
    // The worker has cached the audit as first sent, down to the line numbers in its recipe.
    this.plan = isSame ? { ...plan, audit: { ...plan.audit, training: this.plan.audit.training } } : plan;
    if (isSame) return;
    this.revision = revision;
    this.steps = steps;
    this.previous = { ...this.previous, ...this.results };
    this.results = {};
    this.failure = undefined;
    this.stop();
    if (automatic && !plan.large) void this.start(UNASKED_MS);
  }

  async start(budgetMs?: number): Promise<void> {
    this.controller?.abort();
    const controller = (this.controller = new AbortController());
    const { signal } = controller;
    const deadline =
      budgetMs === undefined ? undefined : setTimeout(() => signal.aborted || this.stop(), budgetMs);
    let reportedAt = Date.now();
    const onProgress = (progress: Progress) => {
      if (signal.aborted || Date.now() - reportedAt < PROGRESS_EVERY_MS) return;
      reportedAt = Date.now();
      this.set({ progress });
    };
    this.set({ status: 'running', progress: undefined, failure: undefined });
    for (const step of this.steps) {
      if (this.results[step] || !isPossible(step, this.results, this.plan)) continue;
      try {
        const result = await this.project.call(step, this.project.paramsOf(this.plan), {
          signal,
          onProgress,
        });
        if (!signal.aborted) this.set({ results: { ...this.results, [step]: result } });
      } catch (error) {
        if (!signal.aborted && !(error instanceof Cancelled))
          this.set({ failure: this.failure ?? failureOf(error) });
      }
    }
    clearTimeout(deadline);
    if (!signal.aborted) this.set({ status: 'done', previous: {} });
  }

  stop(): void {
    this.controller?.abort();
    this.set({ status: 'waiting' });
  }

  private set(changes: Partial<Pick<Run, 'status' | 'progress' | 'failure' | 'results' | 'previous'>>): void {
    Object.assign(this, changes);
    this.onChange();
  }
}

// Stages of a project hand their results to one another through files, which are often not kept.
import { posix } from 'node:path';

import type { Machine } from './machine';
import { locatePath } from './paths';
import type { Value } from './values';

const DEEPEST_STAGE = 5;

const partsOf = (path: string) =>
  posix
    .normalize(locatePath(path).path.replaceAll('\\', '/'))
    .split('/')
    .filter((part) => !/^\.*$/.test(part))
    .reverse();

/** What scripts have written, by path. We cannot know where each is run from, so only a name and its folder count. */
export class Handovers {
  private readonly written: { parts: string[]; value: Value }[] = [];
  private readonly stagesRun = new Set<string>();
  private depth = 0;

  constructor(private readonly machine: Machine) {}

  get isInStage(): boolean {
    return this.depth > 0;
  }

  write(path: string, value: Value): void {
    const entry = { parts: partsOf(path), value };
    if (this.machine.isSpeculating) this.written.unshift(entry);
    else this.written.push(entry);
  }

  private find(path: string): Value | undefined {
    const [name, folder] = partsOf(path) as (string | undefined)[];
    return this.written.findLast(
      ({ parts }) => parts[0] === name && (parts.length === 1 || !folder || parts[1] === folder),
    )?.value;
  }

  /** What the script has written there or, failing that, what another script of the project does. */
  read(path: string): Value | undefined {
    const { environment } = this.machine;
    const isAsked = this.find(path) === undefined && this.depth < DEEPEST_STAGE;
    const stages =
      isAsked && environment.mayLookFurther?.() ? environment.writers!(partsOf(path)[0] ?? '') : [];
    for (const stage of stages) {
      if (this.stagesRun.has(stage.path)) continue;
      this.stagesRun.add(stage.path);
      this.depth++;
      this.machine.apart(() => this.machine.interpreter.runFile(this.machine, stage, '__main__'));
      this.depth--;
      if (this.find(path) !== undefined) break;
    }
    return this.find(path);
  }
}

import type { Fork } from './values';

/** All mutable state of the script lives in boxes, so that a branch can be undone and merged. */
export interface Box<T> {
  value: T;
  readonly born: number;
  join(taken: T, other: T, fork: Fork): T;
}

/** What the boxes written since some mark held at one moment. */
export interface Snapshot {
  readonly time: number;
  readonly values: ReadonlyMap<Box<unknown>, unknown>;
}

export interface Mark {
  readonly time: number;
  readonly length: number;
}

export class Heap {
  private clock = 0;
  private readonly journal: { box: Box<unknown>; before: unknown }[] = [];

  now(): number {
    return this.clock;
  }

  box<T>(value: T, join: Box<T>['join'], born = this.clock): Box<T> {
    return { value, born, join };
  }

  write<T>(box: Box<T>, value: T): void {
    this.journal.push({ box, before: box.value });
    box.value = value;
  }

  mark(): Mark {
    return { time: ++this.clock, length: this.journal.length };
  }

  snapshot(since: Mark): Snapshot {
    const values = new Map(this.journal.slice(since.length).map(({ box }) => [box, box.value]));
    return { time: ++this.clock, values };
  }

  /** Objects made since the mark keep their contents: only the undone branch can refer to them. */
  undo(to: Mark): void {
    for (const { box, before } of this.journal.splice(to.length).reverse()) {
      if (box.born < to.time) box.value = before;
    }
  }

  /** Makes every box cover both its present value and the one that it had in `taken`. */
  merge(since: Mark, taken: Snapshot, fork: Fork): void {
    const others = new Map(taken.values);
    for (const { box, before } of this.journal.slice(since.length)) {
      if (!others.has(box) && box.born < taken.time) others.set(box, before);
    }
    for (const [box, value] of others) {
      if (value !== box.value) this.write(box, box.join(value, box.value, fork));
    }
  }
}

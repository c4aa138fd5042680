import { remember } from '../maps';

/** Who each row of a frame is: a row of the table of people, a set of twins, or one of these two. */
export type Tie = Int32Array;

export const NOBODY = -1;
export const SYNTHETIC = -2;

/** Numbers, from `peopleCount` up, for sets of people whom nothing that was recorded tells apart. */
export class Twins {
  private readonly sets: (readonly number[])[] = [];
  private readonly numbers = new Map<string, number>();

  constructor(readonly peopleCount: number) {}

  isCertain = (who: number): boolean => who >= 0 && who < this.peopleCount;

  members = (who: number): readonly number[] =>
    who < this.peopleCount ? [who] : this.sets[who - this.peopleCount];

  /** A row that is one of these. A real person outranks an equal row that is synthetic or unknown. */
  oneOf(all: readonly number[]): number {
    if (all.length < 2) return all.at(0) ?? NOBODY;
    const people = [...new Set([...new Set(all)].flatMap(this.members))].filter((who) => who >= 0);
    if (people.length < 2) return people.at(0) ?? Math.max(...new Set(all));
    people.sort((a, b) => a - b);
    return remember(this.numbers, people.join(), () => this.peopleCount + this.sets.push(people) - 1);
  }

  /** `oneOf` for each row. Rows often share one long list. */
  tieOf(matches: readonly (readonly number[])[], personAt: (row: number) => number): Tie {
    const known = new Map<readonly number[], number>();
    return new Int32Array(matches.length).map((_, at) => {
      const rows = matches[at];
      return rows.length === 1
        ? personAt(rows[0])
        : remember(known, rows, () => this.oneOf(rows.map(personAt)));
    });
  }
}

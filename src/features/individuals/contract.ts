import type { Consistency } from '../../core/individuals/consistency';
import type { FlipTest } from '../../core/individuals/flip';
import type { AuditContext, CellValue, OnAudit } from '../../protocol/audit';

/** One of two alike people. `row` counts from 0 in the data file; `groups` has a value per attribute. */
export interface Person {
  readonly row: number;
  readonly score?: number;
  readonly groups: readonly string[];
}

export interface IndividualsResult extends Omit<Consistency, 'pairs'> {
  readonly pairs: readonly {
    readonly refused: Person;
    readonly favoured: Person;
    readonly distance: number;
    /** Among the columns of the distance. */
    readonly differences: readonly { column: string; refused: CellValue; favoured: CellValue }[];
  }[];
  /** For each protected column that the model reads; null without a model. */
  readonly flipTests: readonly FlipTest[] | null;
  readonly context: AuditContext;
}

export interface IndividualsMethods {
  individuals: OnAudit<IndividualsResult>;
}

import { grown } from "../../support/arrays.ts";
import { Tenancy } from "./cohort.ts";

/** The columns of a tenancy's row. */
const LISTED = 0;
const MEMORY_MB = 1;
const VCORES = 2;
const ROW = 3;
/** A value of LISTED: something besides the sums has changed that bears on the user's limit. */
const DISTURBED = 2;

/** What each user came to hold in each leaf since the last review, on balance. A busy user mostly gets back what ended. */
export class Gains {
  private rows = new Float64Array(0);
  private readonly tenancies: Tenancy[] = [];
  private readonly listed: number[] = [];

  open(): Tenancy {
    const tenancy = new Tenancy(this.tenancies.length);
    const count = this.tenancies.push(tenancy);
    if (count * ROW > this.rows.length) this.rows = grown(this.rows, 2 * count * ROW);
    return tenancy;
  }

  add(tenancy: number, memoryMb: number, vcores: number): void {
    const { rows } = this;
    const at = tenancy * ROW;
    rows[at + MEMORY_MB] += memoryMb;
    rows[at + VCORES] += vcores;
    if (rows[at + LISTED] !== 0) return;
    rows[at + LISTED] = 1;
    this.listed.push(tenancy);
  }

  disturb({ id }: Tenancy): void {
    this.add(id, 0, 0);
    this.rows[id * ROW + LISTED] = DISTURBED;
  }

  /** The tenancies whose position moved. It starts the sums again. */
  takeChanged(): Tenancy[] {
    const { rows, listed } = this;
    const changed: Tenancy[] = [];
    for (const id of listed) {
      const at = id * ROW;
      if (rows[at + LISTED] === DISTURBED || rows[at + MEMORY_MB] !== 0 || rows[at + VCORES] !== 0) {
        changed.push(this.tenancies[id]);
      }
      rows[at + LISTED] = rows[at + MEMORY_MB] = rows[at + VCORES] = 0;
    }
    listed.length = 0;
    return changed;
  }
}

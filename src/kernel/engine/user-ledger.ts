import { ensure } from "../../support/maps.ts";
import type { EventLog } from "../event-log.ts";
import type { Tenancy } from "../waiting/cohort.ts";
import type { Gains } from "../waiting/gains.ts";
import type { Account, AccountTable } from "./account.ts";

interface UserEntry {
  /** In the event log. */
  readonly name: number;
  readonly account: Account;
  /** By the leaf's account. */
  readonly tenancies: Map<Account, Tenancy>;
}

/** Every user who has submitted anything. */
export class UserLedger {
  readonly entries = new Map<string, UserEntry>();

  constructor(
    private readonly events: EventLog,
    private readonly accounts: AccountTable,
    private readonly gains: Gains,
  ) {}

  entry(user: string): UserEntry {
    return ensure(this.entries, user, () => ({
      name: this.events.nameOf(user),
      account: this.accounts.open(undefined),
      tenancies: new Map(),
    }));
  }

  tenancy(user: string, leaf: Account): Tenancy {
    return ensure(this.entry(user).tenancies, leaf, () => this.gains.open());
  }
}

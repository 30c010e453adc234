import { once } from "node:events";
import { createWriteStream, existsSync, openSync, realpathSync, renameSync, rmSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { InputError } from "../support/errors.ts";

const CHARACTERS_PER_WRITE = 1 << 16;

/** Those of every output that this process has opened. */
const drafts = new Set<string>();

export function cannotWrite(file: string, error: unknown): InputError {
  const { code } = error as NodeJS.ErrnoException;
  return new InputError({ origin: { file }, message: `Cannot write there (${code}).` });
}

/** A file, or "-" for standard output. A file appears under its name only once it is whole. */
export class Output {
  private readonly stream: Writable;
  private readonly target: string;
  private readonly draft: string | undefined = undefined;
  private pending = "";
  private failure: Error | undefined = undefined;

  /** Opens it at once, so that a bad path is found before any work is done. */
  constructor(
    private readonly name: string,
    inputs: readonly (string | undefined)[],
  ) {
    const existing = name !== "-" && existsSync(name) ? statSync(name) : undefined;
    this.target = existing?.isFile() ? realpathSync(name) : name;
    this.protect(inputs);
    if (name === "-") {
      this.stream = process.stdout;
      return;
    }
    // A pipe or a device cannot be replaced, only written to.
    if (existing === undefined || existing.isFile()) {
      this.draft = resolve(`${this.target}.${process.pid}.part`);
      if (drafts.has(this.draft))
        throw new InputError({ origin: { file: name }, message: "That is named for two outputs." });
      drafts.add(this.draft);
    }
    try {
      this.stream = createWriteStream("", { fd: openSync(this.draft ?? name, "w"), highWaterMark: 1 << 22 });
    } catch (error) {
      throw cannotWrite(name, error);
    }
    this.stream.on("error", (error) => {
      this.failure ??= error;
    });
    process.once("exit", this.discard);
  }

  /** Refuses to stand in the place of any of these files. */
  protect(inputs: readonly (string | undefined)[]): void {
    if (
      inputs.some((input) => input !== undefined && existsSync(input) && realpathSync(input) === this.target)
    ) {
      throw new InputError({
        origin: { file: this.name },
        message: "That is an input, and would be overwritten.",
      });
    }
  }

  write(text: string): void {
    this.pending += text;
    if (this.pending.length >= CHARACTERS_PER_WRITE) this.flush();
  }

  /** They must not be changed until `done` is called. */
  writeBytes(bytes: Uint8Array, done: () => void): void {
    this.flush();
    if (!this.failure) this.stream.write(bytes, done);
  }

  /** Resolves when the reader has caught up. */
  async drained(): Promise<void> {
    // Someone may be watching a pipe; a file can wait for a full buffer.
    if (this.draft === undefined) this.flush();
    if (this.stream.writableNeedDrain && !this.failure) await once(this.stream, "drain").catch(() => {});
    this.throwFailure();
  }

  async commit(): Promise<void> {
    this.flush();
    if (this.stream === process.stdout) return;
    await finished(this.stream.end()).catch(() => {});
    this.throwFailure();
    if (this.draft !== undefined) renameSync(this.draft, this.target);
    process.off("exit", this.discard);
  }

  private readonly discard = (): void => {
    if (this.draft !== undefined) rmSync(this.draft, { force: true });
  };

  private flush(): void {
    if (this.pending !== "" && !this.failure) this.stream.write(this.pending);
    this.pending = "";
  }

  private throwFailure(): void {
    if (this.failure) throw new Error(`cannot write ${this.name}: ${this.failure.message}`);
  }
}

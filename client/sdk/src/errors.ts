/** For a call that throws on bad input or when it is forbidden, where the reason does not matter. */
export function orUndefined<T>(call: () => T): T | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}

/** The client's own storage cannot be read or written, so asking the node again would not help. */
export class StorageFailure extends Error {
  override name = "StorageFailure";
}

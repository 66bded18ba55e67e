/** For a call that throws on bad input or when it is forbidden, where the reason does not matter. */
export function orUndefined<T>(call: () => T): T | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}

// What a client and the node must agree on to rank starts. docs/contest.md defines the terms.
import type { Size } from "./board.js";

/** The most cells that a start may have in each class, smallest first. */
export const CLASSES = [12, 50] as const;

/** The contest ranks a start only if it repeats within this many generations. */
export const contestLimit = ({ width }: Size) => (width <= 64 ? 1_000_000 : 100_000);

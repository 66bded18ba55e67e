// What the tabs of one browser know of each other's moves. Every undecided move is stored, so all tabs can show it.

import type { Call, Transaction } from "@sdk/ledger/types";
import { HOME } from "../home";
import { channelToTabs, storage } from "./storage";
import { sleep } from "./timing";

const ANSWER_MS = 4000;

export interface Signing {
  transaction: Transaction;
  /** The size of the longest log that the browser had seen at signing. The move's index cannot be below it. */
  seenBefore: number;
}

export interface SharedMove {
  id: string;
  calls: Call[];
  /** The latest signed version. Until there is one, the move is queued and is lost if the page closes. */
  signing?: Signing;
  /** Why the move failed. */
  failure?: string;
}

export const storedMoves = (): SharedMove[] =>
  storage.list("move:").flatMap((id) => {
    try {
      const found = JSON.parse(storage.get(`move:${id}`) ?? "") as Signing | { calls: Call[] };
      return ["calls" in found ? { id, ...found } : { id, calls: found.transaction.calls, signing: found }];
    } catch {
      return []; // Another tab has just finished the move and removed it.
    }
  });

export const storeMove = ({ id, calls, signing }: SharedMove) =>
  storage.set(`move:${id}`, JSON.stringify(signing ?? { calls }));

type Message = { whoHas: string } | { has: string } | { decided: SharedMove };

const { tell, listen } = channelToTabs<Message>(`lifeledger${HOME}:moves`);
const answered = new Set<string>();

/** The ids of work, other than single moves, that this tab answers for. */
export const tasksOfThisTab = new Set<string>();

/** Removes a move that was made or has failed, and tells the other tabs which. */
export function announceOutcome({ id, calls, failure }: SharedMove): void {
  tell({ decided: { id, calls, failure } });
  storage.remove(`move:${id}`);
}

/** Whether another tab is working on the move or task. One that is closed or frozen does not answer. */
export async function isInOtherTab(id: string): Promise<boolean> {
  answered.delete(id);
  tell({ whoHas: id });
  await sleep(ANSWER_MS);
  return answered.delete(id);
}

export function listenToTabs(isInThisTab: (id: string) => boolean, onOutcome: (move: SharedMove) => void) {
  listen((data) => {
    if ("decided" in data) onOutcome(data.decided);
    else if ("has" in data) answered.add(data.has);
    else if (isInThisTab(data.whoHas) || tasksOfThisTab.has(data.whoHas)) tell({ has: data.whoHas });
  });
}

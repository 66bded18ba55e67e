// Each call and event. A new one needs a case here, and its wording in the web app's CallText.tsx.
import { quote } from "../text.js";
import type { Call, GameEvent, GameId } from "./types.js";

export type CallOf<Name extends Call["call"]> = Extract<Call, { call: Name }>;

interface CallFacts {
  /** The call's name in the signed text, if that is not its name in JSON. */
  name?: string;
  /** What follows the call's name on its line of the signed text. */
  fields: (string | number)[];
  /** What the sender gains. A loss is negative. */
  gain: { credits?: number; tokens?: number };
  /** The account that gets what the sender loses. */
  recipient?: string;
  /** The game that it reads or changes. */
  game?: GameId;
  /** Whether a node with a pace makes it wait for its turn. */
  isPaced?: boolean;
  /** Whether it makes its transaction one of version 2. */
  isVersion2?: boolean;
}

/** The node is newer than this code, or it is lying. Either way, the move can be neither shown nor proved. */
export class UnknownCall extends Error {
  constructor(call: never) {
    super(`This client does not know the call ${quote(String((call as { call: unknown }).call))}.`);
  }
}

/** Only `gain` depends on the spawn cost. */
export function factsOf(call: Call, spawnCost = 0): CallFacts {
  switch (call.call) {
    case "evolve": {
      const isPaced = call.game === "infinite";
      return {
        fields: [call.game],
        gain: isPaced ? { tokens: 1 } : { credits: 1 },
        game: call.game,
        isPaced,
      };
    }
    case "expect": {
      const hash = call.board_hash ? [call.board_hash] : [];
      return { fields: [call.game, call.generation, ...hash], gain: {}, game: call.game };
    }
    case "give_life":
      return { fields: [call.token, call.row, call.col], gain: {}, game: "infinite" };
    case "spawn": {
      const [fields, gain] = [[call.rule ?? "B3/S23", ...call.rows], { credits: -spawnCost }];
      if (call.salt === undefined) return { fields, gain };
      return { name: "spawn_claimed", fields: [call.salt, ...fields], gain, isVersion2: true };
    }
    case "claim":
      return { fields: [call.hash], gain: {}, isVersion2: true };
    case "grant": {
      const until = call.until === undefined ? [] : [call.until];
      return { fields: [call.key, call.role, ...until], gain: {}, isVersion2: true };
    }
    case "revoke":
      return { fields: [call.key], gain: {}, isVersion2: true };
    case "send_token":
      return { fields: [call.token, call.to], gain: { tokens: -1 }, recipient: call.to };
    case "send_credits":
      return { fields: [call.amount, call.to], gain: { credits: -call.amount }, recipient: call.to };
    default:
      throw new UnknownCall(call);
  }
}

type NumberField<Each> = { [Field in keyof Each]-?: number extends Each[Field] ? Field : never }[keyof Each];

/** The fields of calls that hold numbers. The type makes sure that none is missing. */
export const NUMBER_FIELDS_OF_CALLS: Record<
  { [Name in Call["call"]]: NumberField<CallOf<Name>> }[Call["call"]],
  true
> = { amount: true, col: true, game: true, generation: true, row: true, token: true, until: true };

/** `fields` stand between the event's name and its hash in an entry. `previous` is the game's generation before it. */
export function factsOfEvent({ event, game, generation }: GameEvent) {
  switch (event) {
    case "evolved":
      return { fields: [game, generation], previous: generation - 1 };
    case "revived":
      // The line names no game, so an event for any other game must not match it.
      return { fields: game === "infinite" ? [generation] : [game, generation], previous: generation };
    case "spawned":
      // Nor does this one name its generation, which must be 0.
      return { fields: generation === 0 ? [game] : [game, "at", generation], previous: generation - 1 };
    default:
      // No log has this line, so the entry fails its check.
      return { fields: ["unknown event", event satisfies never], previous: NaN };
  }
}

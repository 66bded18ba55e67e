import { hex } from "@scure/base";
import type { SigningKey } from "./keys.js";
import { lines } from "./transaction.js";
import type { Naming } from "./types.js";

const MAX_NAME_BYTES = 64;
const CONTROLS_TEXT = /[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029\u206a-\u206f\ufeff\ufff9-\ufffb]/u;
const SHOWS_NOTHING = /^[\p{White_Space}\p{Default_Ignorable_Code_Point}\u2800\ufffc\u{1d159}]+$/u;

/** Why a node would refuse the name. Undefined if the name is valid. */
export function problemWithName(name: string): string | undefined {
  const bytes = new TextEncoder().encode(name).length;
  if (bytes > MAX_NAME_BYTES) return `A name has at most ${MAX_NAME_BYTES} bytes, and this has ${bytes}.`;
  if (CONTROLS_TEXT.test(name)) return "A name cannot hold a control or direction character.";
  return SHOWS_NOTHING.test(name) ? "A name needs at least one character that can be seen." : undefined;
}

export function signNaming(key: SigningKey, fields: Omit<Naming, "sender" | "signer" | "signature">): Naming {
  const { ledger, game, time, name } = fields;
  const { account: sender, signer } = key;
  const text = lines(
    `lifeledger/${signer ? 2 : 1} name`,
    `ledger ${ledger}`,
    `sender ${sender}`,
    signer !== undefined && `signer ${signer}`,
    game !== undefined && `game ${game}`,
    `time ${time}`,
    `name ${name}`,
  );
  return { ...fields, sender, signer, signature: hex.encode(key.sign(text)) };
}

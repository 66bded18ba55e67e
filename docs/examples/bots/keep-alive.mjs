// Evolves Infinite, and plants an R-pentomino whenever the board is about to settle.

import { argv, stdout } from "node:process";
import { connect, fate, fromRle, Refusal, Wallet } from "lifeledger";

const [node, walletFile, turns = Infinity] = argv.slice(2);
if (!walletFile) throw new Error("Usage: node keep-alive.mjs NODE WALLET [TURNS]");
const world = await connect(node, { wallet: Wallet.load(walletFile) });
const seed = [...fromRle("b2o$2o$bo!", { dim: world.dim }).board.cells()];

const settlesSoon = (board) => fate(board, "B3/S23", 50).settled;

/** The seed's cells at a random place, without those that are alive already. */
function planting(board) {
  const [left, top] = [0, 0].map(() => Math.floor(Math.random() * world.dim));
  const cells = seed.map(({ x, y }) => ({ x: (x + left) % world.dim, y: (y + top) % world.dim }));
  return cells.filter(({ x, y }) => !board.alive(x, y));
}

for (let turn = 0; turn < Number(turns); turn++) {
  await world.evolve(); // It waits for its turn, and earns a token.
  const game = await world.game();
  stdout.write(`generation ${game.generation} has ${game.population} cells\n`);
  if (!settlesSoon(game.board) || (await world.account()).unused_tokens < seed.length) continue;

  const plans = Array.from({ length: 50 }, () => planting(game.board));
  const cells = plans.find((plan) => !settlesSoon(game.board.with(plan)));
  if (!cells) continue;
  try {
    const revivals = cells.map(({ x, y }) => ({ row: y, col: x }));
    await world.giveLife(revivals, { expect: game });
    stdout.write(`gave life to ${cells.length} cells\n`);
  } catch (error) {
    // Someone else changed the board first, so no token was spent.
    if (!(error instanceof Refusal && error.code === "stale_board")) throw error;
  }
}

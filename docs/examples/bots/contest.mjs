// Searches for a long-lived start of at most 12 cells, earns the credits for it, and enters it in the contest.

import { argv, stdout } from "node:process";
import { connect, IsCopy, search, toRle, Wallet } from "lifeledger";

const [node, walletFile, seconds = 30] = argv.slice(2);
if (!walletFile) throw new Error("Usage: node contest.mjs NODE WALLET [SECONDS]");
const world = await connect(node, { wallet: Wallet.load(walletFile) });

const { board, lifespan } = await search({ seconds: Number(seconds), dim: world.dim, maxCells: 12 });
stdout.write(`this start lives for ${lifespan} generations:\n${toRle(board)}`);

for (let missing = world.spawnCost - (await world.account()).credits; missing > 0; missing -= 64)
  await world.evolve(0, { times: Math.min(missing, 64) });

try {
  const { game } = await world.spawn(board); // It claims the start before the node sees it.
  stdout.write(`spawned game ${game}\n`);
} catch (error) {
  if (!(error instanceof IsCopy)) throw error;
  stdout.write(`it is a copy of game ${error.appraisal.copy_of}, so the credits are kept\n`);
}

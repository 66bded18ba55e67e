import { restoredBoard, type Board } from "@sdk/life/board";
import { futureOf } from "./future";
import { suggest } from "./suggest";

const TASKS = { futureOf, suggest };

export type Tasks = typeof TASKS;

addEventListener("message", ({ data, ports }: MessageEvent<{ task: keyof Tasks; board: Board }>) =>
  ports[0]?.postMessage(TASKS[data.task](restoredBoard(data.board))),
);

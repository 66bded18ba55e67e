/** Classic patterns of B3/S23, as RLE. */
export const LIBRARY: Record<string, string> = {
  Glider: "bo$2bo$3o!",
  Spaceship: "bo2bo$o$o3bo$4o!",
  Pulsar:
    "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!",
  Pentadecathlon: "2bo4bo$2ob4ob2o$2bo4bo!",
  "R-pentomino": "b2o$2o$bo!",
  Acorn: "bo$3bo$2o2b3o!",
  Diehard: "6bo$2o$bo3b3o!",
  "Glider gun":
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!",
};

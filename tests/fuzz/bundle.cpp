// A bundle of entries and a tile's path each have one spelling.

#include "ledger/log/tile.hpp"
#include "tests/fuzz/target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace ledger;
  const std::string_view bytes = text_of(data, size);
  if (const auto tile = Tile::parse(bytes)) {
    invariant(tile->path() == bytes && tile->width >= 1 && tile->width <= Tile::full_width,
              "the path reads back");
    invariant(tile->first() / Tile::full_width == tile->index, "a tile's first item does not overflow");
  }
  for (const std::uint64_t count : {1, 2, 6, 256}) {
    const auto bundle = parse_bundle(bytes, count);
    if (!bundle) break;
    std::string again;
    for (const std::string& entry : bundle->entries) append_to_bundle(again, entry);
    invariant(bundle->entries.size() == count && bytes.starts_with(again), "the bundle reads back");
    invariant(bundle->has_trailing_bytes == (again.size() < size), "trailing bytes are noticed");
  }
  return 0;
}

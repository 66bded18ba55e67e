// Any bytes are refused with a message, or are a board that survives every text format.

#include <cstddef>
#include <cstdint>

#include "client/patterns/place.hpp"
#include "client/patterns/read.hpp"
#include "client/patterns/regex.hpp"
#include "client/patterns/write.hpp"
#include "contract/base/invariant.hpp"
#include "ledger/base/errors.hpp"

namespace {

using namespace client::patterns;

/// Larger boards are legal, but would slow the fuzzer down.
bool is_small(life::Size size) { return size.width <= 256 && size.height <= 256; }

void check_round_trips(const life::Board& board, const life::Rule& rule) {
  for (const Format format :
       {Format::rle, Format::cells, Format::life106, Format::grid, Format::sheet, Format::rows}) {
    std::string text = write(format, board, rule);
    // Bare row integers may look rounded, or like their own count. Strings and a layout settle both doubts.
    if (format == Format::rows) text = '"' + " "_re.replace(text.substr(0, text.size() - 1), "\" \"") + '"';
    const Pattern copy =
        read_pattern(text, "copy", {format == Format::rows ? Layout::rows : Layout::unknown});
    const Placement placement{.size = format == Format::rows ? std::optional(board.size()) : std::nullopt};
    contract::invariant(place(copy, placement) == board, "the board reads back");
    contract::invariant(copy.rule.value_or(rule) == rule, "the rule reads back");
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  Pattern pattern;
  std::optional<life::Board> board;
  try {
    pattern = read_pattern({reinterpret_cast<const char*>(data), size}, "input");
    if (!is_small(pattern.size()) || !is_small(pattern.torus.value_or(life::Size{}))) return 0;
    board = place(pattern);
  } catch (const ledger::BadInput&) {
    return 0;
  }
  contract::invariant(board->population() == (pattern.cells ? pattern.cells->population() : 0),
                      "no cell is lost");
  check_round_trips(*board, pattern.rule.value_or(life::Rule{}));
  return 0;
}

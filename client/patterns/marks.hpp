#pragma once

// The signs that people draw cells with.

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "client/patterns/layout.hpp"
#include "client/patterns/scanning.hpp"

namespace client::patterns {

struct Mark {
  /// The same for signs that may stand side by side, as O, o and * do.
  std::string_view name;
  bool alive = false;
};

/// If `text` starts with a mark, removes it.
[[nodiscard]] std::optional<Mark> take_mark(std::string_view& text);

/// How many marks there are, if there is nothing else but characters of `between`. Otherwise 0.
[[nodiscard]] std::size_t count_marks(std::string_view text, std::string_view between = {});

/// Holds a pattern to one mark for live cells and one for dead ones. A third is a mistake, or a third state.
class Legend {
 public:
  explicit Legend(Layout layout) : layout_(layout) {}

  /// Fails at `line` if another mark has meant the same.
  [[nodiscard]] bool is_alive(const FileLine& line, Mark mark);
  /// Empty until a live cell has been met.
  [[nodiscard]] const std::string& live_mark() const { return names_[1]; }

 private:
  Layout layout_;
  std::array<std::string, 2> names_;
};

}  // namespace client::patterns

#pragma once

// The characters that people draw cells with.

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "client/patterns/layout.hpp"
#include "client/patterns/scanning.hpp"

namespace client::patterns {

struct Mark {
  /// Equivalent characters, such as O, o and *, have the same name.
  std::string_view name;
  bool alive = false;
};

/// If `text` starts with a mark, removes it.
[[nodiscard]] std::optional<Mark> take_mark(std::string_view& text);

/// Counts the marks. Returns 0 if the text has anything other than marks and characters of `between`.
[[nodiscard]] std::size_t count_marks(std::string_view text, std::string_view between = {});

/// Checks that a pattern uses one mark for live cells and one for dead ones. A third mark is a mistake or a
/// third state.
class Legend {
 public:
  explicit Legend(Layout layout) : layout_(layout) {}

  /// Fails at `line` if a different mark was already used for the same state.
  [[nodiscard]] bool is_alive(const FileLine& line, Mark mark);
  /// Empty until a live cell has been read.
  [[nodiscard]] const std::string& live_mark() const { return names_[1]; }

 private:
  Layout layout_;
  std::array<std::string, 2> names_;
};

}  // namespace client::patterns

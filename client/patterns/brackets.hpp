#pragma once

#include "client/patterns/table.hpp"

namespace client::patterns {

/// What one pair of brackets holds. Without an opener, it is the single value that follows a key.
struct Group : Row {
  char opener = 0;
  std::optional<std::string> key;
  std::vector<Group> groups;

  [[nodiscard]] bool is_object() const { return !groups.empty() && groups[0].key; }
};

/// The array or object, or a group of the rows if they have no brackets around them all.
[[nodiscard]] Group parse_brackets(FileLine line, FieldPool& pool);

}  // namespace client::patterns

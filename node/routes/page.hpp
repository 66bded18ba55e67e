#pragma once

#include <functional>

#include "ledger/store/indexes.hpp"
#include "node/http/message.hpp"

namespace node {

[[nodiscard]] std::uint64_t page_limit(const Request& request);

/// Builds `{"<name>": [...], "next": ...}` from as many of the `found` items as fit. `next` is the cursor of
/// the first item that is left over, or null.
[[nodiscard]] Response page_response(std::string_view name, std::size_t found, std::uint64_t limit,
                                     const std::function<std::string(std::size_t)>& item_text,
                                     const std::function<Json(std::size_t)>& cursor);

/// For a page whose last item is incomplete: `rest` gives the remainder of that item.
void continue_last_item(Response& page, Pieces rest);

/// One page of a list. Every item has a number for its key, and a cursor is the key to go on from.
class Page {
 public:
  using Keys = ledger::Indexes::Keys;

  explicit Page(const Request& request);

  /// These ask for one key more than the page holds, which tells whether there is a next page.
  [[nodiscard]] ledger::Indexes::Window upward() const { return {cursor_.value_or(0), limit_ + 1}; }
  [[nodiscard]] ledger::Indexes::Window downward() const {
    return {cursor_.value_or(limits::max_number), limit_ + 1};
  }
  /// The same, for a list whose keys are all the numbers from `begin` up to `end`, except those to `skip`.
  [[nodiscard]] Keys count_up(std::uint64_t begin, std::uint64_t end,
                              const std::function<bool(std::uint64_t)>& skip = {}) const;
  [[nodiscard]] Keys count_down(std::uint64_t begin, std::uint64_t end,
                                const std::function<bool(std::uint64_t)>& skip = {}) const;

  [[nodiscard]] Response respond(std::string_view name, const Keys& keys,
                                 const std::function<Json(std::uint64_t)>& item) const;
  /// `item_text` gets a position among the keys.
  [[nodiscard]] Response respond_in_text(std::string_view name, const Keys& keys,
                                         const std::function<std::string(std::size_t)>& item_text) const;

 private:
  std::optional<std::uint64_t> cursor_;
  std::uint64_t limit_;
};

}  // namespace node

#pragma once

#include <functional>

#include "ledger/store/indexes.hpp"
#include "node/http/message.hpp"

namespace node {

[[nodiscard]] std::uint64_t page_limit(const Request& request);

/// `{"<name>": [...], "next": ...}`, of the first of `found` items. There is a next page if any is left over.
[[nodiscard]] Response page_response(std::string_view name, std::size_t found, std::uint64_t limit,
                                     const std::function<std::string(std::size_t)>& item_text,
                                     const std::function<Json(std::size_t)>& cursor);

/// For a page whose last item is not all there: `rest` gives what is missing of it.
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
  /// The same, where every number from `begin` and before `end` is a key, but for those that are
  /// `skip`.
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

#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <vector>

#include "contract/genesis.hpp"
#include "contract/succession.hpp"

namespace contract {

/// A ledger's founding entries: the genesis, and then its successions. The last of them gives the ledger its
/// id and its key. Of the successions, a reader that replays nothing knows only that one.
class Lineage {
 public:
  Lineage() = default;

  explicit Lineage(Genesis genesis)
      : genesis_(std::move(genesis)),
        id_(genesis_.id()),
        names_{genesis_.key.name},
        public_keys_{genesis_.key.public_key} {}

  /// Reads what `text` writes, and judges nothing.
  [[nodiscard]] static Result<Lineage> parse(std::string_view text) {
    const auto take_entry = [&] {
      const std::size_t end = text.find("\nlifeledger/");
      const std::string_view entry = end == std::string_view::npos ? text : text.substr(0, end + 1);
      text.remove_prefix(entry.size());
      return entry;
    };
    const Result<Genesis> genesis = Genesis::parse(take_entry());
    if (!genesis) return refuse(genesis.error());
    Lineage lineage(*genesis);
    while (!text.empty()) {
      const Result<Succession> succession = Succession::parse(take_entry());
      if (!succession) return refuse(succession.error());
      lineage.add(*succession);
    }
    return lineage;
  }

  /// The founding entries, one after another. Without a succession, that is the genesis.
  [[nodiscard]] std::string text() const {
    std::string text = genesis_.text();
    for (const Succession& succession : successions_) text += succession.text();
    return text;
  }

  [[nodiscard]] const Genesis& genesis() const { return genesis_; }
  [[nodiscard]] const Parameters& parameters() const { return genesis_.parameters; }
  [[nodiscard]] const std::vector<Succession>& successions() const { return successions_; }

  /// The oldest first.
  [[nodiscard]] std::vector<VerifierKey> keys() const {
    std::vector<VerifierKey> keys = {genesis_.key};
    for (const Succession& succession : successions_) keys.push_back(succession.key);
    return keys;
  }

  /// Whether the ledger has that id, or had it.
  [[nodiscard]] bool has_had(const Hash& id) const {
    return id == id_ || std::ranges::find(successions_, id, &Succession::follows) != successions_.end();
  }

  [[nodiscard]] bool founds_at(std::uint64_t index) const {
    return index == 0 || std::ranges::binary_search(successions_, index, {}, &Succession::index);
  }

  /// These are of the last founding entry.
  [[nodiscard]] const Hash& id() const { return id_; }
  [[nodiscard]] const VerifierKey& key() const {
    return is_successor() ? successions_.back().key : genesis_.key;
  }
  [[nodiscard]] std::uint64_t founded_at() const { return is_successor() ? successions_.back().index() : 0; }

  [[nodiscard]] std::string founding_entry() const {
    return is_successor() ? successions_.back().text() : genesis_.text();
  }

  [[nodiscard]] bool is_successor() const { return !successions_.empty(); }

  /// Whether the key may speak for so many entries. Any fewer are a predecessor's.
  [[nodiscard]] bool is_covered_by(const TreeHead& head) const { return head.size > founded_at(); }

  /// As it was in the first `size` entries.
  [[nodiscard]] Lineage within(std::uint64_t size) const {
    Lineage earlier(genesis_);
    for (const Succession& succession : successions_) {
      if (succession.index() < size) earlier.add(succession);
    }
    return earlier;
  }

  /// Whether the succession may be the next entry, after those under `before`.
  [[nodiscard]] Result<void> admits(const Succession& succession, const TreeHead& before) const {
    if (succession.follows != id_) {
      return refuse(Code::bad_succession, fmt::format("the succession follows ledger {}, but this is {}",
                                                      succession.follows.hex(), id_.hex()));
    }
    if (succession.after != before)
      return refuse(Code::bad_succession, "the succession does not give the root of the entries before it");
    return admits(succession.key);
  }

  /// The part of that which is about its key.
  [[nodiscard]] Result<void> admits(const VerifierKey& key) const {
    if (names_.contains(key.name))
      return refuse(Code::bad_succession,
                    fmt::format("the name {} is an earlier founding entry's", key.name));
    if (public_keys_.contains(key.public_key))
      return refuse(Code::bad_succession, "the public key is an earlier founding entry's");
    return {};
  }

  void add(const Succession& succession) {
    successions_.push_back(succession);
    id_ = succession.id();
    names_.insert(succession.key.name);
    public_keys_.insert(succession.key.public_key);
  }

 private:
  Genesis genesis_;
  std::vector<Succession> successions_;
  Hash id_;
  std::set<std::string> names_;
  std::set<PublicKey> public_keys_;
};

}  // namespace contract

#pragma once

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
  explicit Lineage(Genesis genesis);

  /// Reads what `text` writes, and judges nothing.
  [[nodiscard]] static Result<Lineage> parse(std::string_view text);
  /// The founding entries, one after another. Without a succession, that is the genesis.
  [[nodiscard]] std::string text() const;

  [[nodiscard]] const Genesis& genesis() const { return genesis_; }
  [[nodiscard]] const Parameters& parameters() const { return genesis_.parameters; }
  [[nodiscard]] const std::vector<Succession>& successions() const { return successions_; }
  /// The oldest first.
  [[nodiscard]] std::vector<VerifierKey> keys() const;
  /// Whether the ledger has that id, or had it.
  [[nodiscard]] bool has_had(const Hash& id) const;
  [[nodiscard]] bool founds_at(std::uint64_t index) const;

  /// These are of the last founding entry.
  [[nodiscard]] const Hash& id() const { return id_; }
  [[nodiscard]] const VerifierKey& key() const {
    return is_successor() ? successions_.back().key : genesis_.key;
  }
  [[nodiscard]] std::uint64_t founded_at() const { return is_successor() ? successions_.back().index() : 0; }
  [[nodiscard]] std::string founding_entry() const;
  [[nodiscard]] bool is_successor() const { return !successions_.empty(); }

  /// Whether the key may speak for so many entries. Any fewer are a predecessor's.
  [[nodiscard]] bool is_covered_by(const TreeHead& head) const { return head.size > founded_at(); }
  /// As it was in the first `size` entries.
  [[nodiscard]] Lineage within(std::uint64_t size) const;

  /// Whether the succession may be the next entry, after those under `before`.
  [[nodiscard]] Result<void> admits(const Succession& succession, const TreeHead& before) const;
  /// The part of that which is about its key.
  [[nodiscard]] Result<void> admits(const VerifierKey& key) const;
  void add(const Succession& succession);

 private:
  Genesis genesis_;
  std::vector<Succession> successions_;
  Hash id_;
  std::set<std::string> names_;
  std::set<PublicKey> public_keys_;
};

}  // namespace contract

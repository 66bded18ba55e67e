#pragma once

// What a cluster keeps in etcd.
//
//   genesis       entry 0, and then any successions
//   head          the agreed log's `Head`; every batch compares and swaps it
//   batch/<size>  a `Batch`, named by the log's size after it; only the newest are kept
//   sequencer     the URL and the lease of the member that may propose; it ends with that lease
//   member/<url>  how many entries that member has stored; it ends with the member's lease
//   lost          a checkpoint of the log key that the agreed log lacks; it stops every member
//   probe         written after a failure, to learn whether etcd takes writes again

#include "node/cluster/etcd.hpp"

namespace node::layout {

inline constexpr const char* genesis_key = "genesis";
inline constexpr const char* head_key = "head";
inline constexpr const char* sequencer_key = "sequencer";
inline constexpr const char* lost_key = "lost";
inline constexpr const char* probe_key = "probe";

[[nodiscard]] std::string batch_key(std::uint64_t size_after);
/// The first `limit` batches that reach past `size` entries.
[[nodiscard]] Etcd::Range batches_after(std::uint64_t size, std::size_t limit);
[[nodiscard]] Etcd::Range batches_within(std::uint64_t size);

struct Head {
  ledger::TreeHead tree;
  /// The total size of all batches so far. The difference of two heads gives the bytes between them.
  std::uint64_t bytes = 0;

  /// Throws `NoAgreement` if it is absent or damaged.
  [[nodiscard]] static Head parse(const std::optional<std::string>& text);
  [[nodiscard]] std::string text() const;
};

/// Entries, unsigned: a member signs the head that they lead to only once etcd holds it.
struct Batch {
  std::uint64_t first = 0;
  Head after;
  /// In the format of an entry bundle.
  std::string bundle;

  [[nodiscard]] static Batch parse(std::string_view text);
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::vector<std::string> entries() const;
};

struct Peer {
  std::string url;
  std::uint64_t size = 0;

  [[nodiscard]] Etcd::Pair pair(Etcd::Lease lease) const;
};

[[nodiscard]] Etcd::Range all_members();
/// Those that have stored the most come first.
[[nodiscard]] std::vector<Peer> peers_in(const Etcd::Pairs& members);

}  // namespace node::layout

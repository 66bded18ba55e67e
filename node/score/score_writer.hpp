#pragma once

#include "client/lab/outlook.hpp"
#include "node/score/score_reader.hpp"

namespace node {

/// The only writer of scores.db. The whole file is derived from the log, in any order of work, so damage is
/// repaired by starting again. Readers see nothing before `commit`.
class ScoreWriter {
 public:
  struct Progress {
    /// The log's size when it was last read, and the hash of its last entry then.
    std::uint64_t log_size = 0;
    Hash last_entry;
    std::uint64_t tallied_entries = 0;
    std::uint64_t entered_games = 0;
    std::uint64_t judged_games = 0;
  };

  enum class End { oldest, newest };

  /// Makes the file if need be.
  explicit ScoreWriter(const fs::path& file);

  [[nodiscard]] const Progress& progress() const { return progress_; }

  /// Adds the next Creator game, which then waits in stage 0.
  void enter(const contract::Game& game, const Hash& shape);
  [[nodiscard]] std::optional<std::uint64_t> waiting_in(std::uint64_t stage, End end);
  void promote(std::uint64_t game, std::uint64_t from_stage);
  void judge(std::uint64_t game, std::uint64_t stage, const client::lab::FateReport& outlook);

  /// Does nothing for a game that is yet to be entered.
  void set_generation(std::uint64_t game, std::uint64_t generation);
  /// Adds to a player's totals. `entry` is the first entry that contributed to `more`.
  void add(const Tally& more, std::uint64_t entry);
  void set_tallied(std::uint64_t entries) { progress_.tallied_entries = entries; }

  /// Also records how far the log has been read.
  void commit(std::uint64_t log_size, const Hash& last_entry);

 private:
  void rank_by_lifespan(const Score& game, const Place& place);
  void put(const Ranking& ranking, const Place& place);
  void remove(const Ranking& ranking, const Place& place);
  void raise(const Ranking& ranking, const Place& from, std::uint64_t to_score);

  ledger::Database database_;
  ScoreReader reader_{database_};
  Progress progress_;
};

}  // namespace node

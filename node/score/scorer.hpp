#pragma once

#include "ledger/store/indexes.hpp"
#include "ledger/store/stored_log.hpp"
#include "node/core/damage.hpp"
#include "node/core/feed.hpp"
#include "node/core/worker.hpp"
#include "node/score/score_writer.hpp"
#include "node/score/scores.hpp"

namespace node {

/// Updates the scores from the log in the background, so that commits do not wait for it.
///
/// A game's fate is searched for in stages, each ten times as many generations as the last. Adding new games,
/// totalling players' moves and each stage take turns in short time slices, so that none can starve another.
class Scorer {
 public:
  struct Dependencies {
    fs::path database;
    ledger::Database::Mode reading;
    fs::path file;
    const ledger::Lineage& lineage;
    Scores& scores;
    Feed& feed;
    DamageAlarm& damage;
  };

  explicit Scorer(Dependencies node);
  Scorer(const Scorer&) = delete;
  Scorer& operator=(const Scorer&) = delete;
  ~Scorer();

 private:
  Worker::Next step();
  /// Damaged scores are made again. A damaged ledger raises the alarm, and ends the scorer.
  Worker::Next handle(const DamagedStore& damage);
  void open();
  void close();

  /// Runs one slice of each kind of work, with the stages before `end_stage`. These return whether there was
  /// any work.
  bool round(std::uint64_t end_stage);
  bool slice(const std::function<bool()>& work);
  bool enter_game();
  bool tally_entries();
  bool search_fate(std::uint64_t stage);

  [[nodiscard]] std::pair<contract::Game, life::Board> game_and_start(std::uint64_t index);
  [[nodiscard]] bool slice_is_over() const;
  void end_slice();

  Dependencies node_;
  ledger::Database ledger_;
  ledger::StoredLog log_{ledger_};
  ledger::StateStore state_;
  /// How many generations each stage looks at.
  std::vector<std::uint64_t> stage_limits_;
  std::vector<ScoreWriter::End> next_ends_;
  std::optional<ScoreWriter> writer_;
  bool is_damaged_ = false;

  Clock::time_point slice_began_;
  Clock::time_point tallied_at_;
  std::uint64_t entries_seen_;
  Clock::duration pause_owed_{};
  Worker worker_;
};

}  // namespace node

#include "ledger/store/saved_state.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <utility>

#include "contract/base/invariant.hpp"
#include "ledger/store/balances.hpp"
#include "ledger/store/checksum.hpp"
#include "ledger/store/state_store.hpp"

namespace ledger {
namespace {

/// This is part of the checksum, so a file of a later version counts as damaged and is rebuilt. A file of
/// version 1 is also a valid one of version 2.
constexpr std::uint64_t saved_state_version = 2;

std::uint64_t checksum_of(std::string_view lineage, std::string_view checkpoint, const StateTree::Top& top,
                          std::uint64_t version = saved_state_version) {
  return Checksum::of("head", version, lineage, checkpoint, top.row, top.root.raw());
}

const auto& summary_of(const auto& value) { return value; }
GameSummary summary_of(const contract::Game& game) { return GameSummary::of(game); }

std::optional<SavedState::Head> prepare_saved_state(Database& database) {
  database.execute(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 0;"
      "PRAGMA journal_size_limit = 16000000; PRAGMA cache_size = -16384; PRAGMA secure_delete = OFF");
  if (sqlite3_db_readonly(database.handle(), "main") == 1) database.damaged("it cannot be written to");
  return SavedState::Head::read(database);
}

}  // namespace

std::optional<SavedState::Head> SavedState::Head::read(Database& database) {
  if (database.number("SELECT count(*) FROM sqlite_schema") == 0) return std::nullopt;
  Query row = database.query("SELECT lineage, checkpoint, branch, root, checksum FROM head");
  if (!row.next()) database.damaged("its head is missing");
  const StateTree::Top top{row.number(2), row.fixed<Hash>(3)};
  if (row.number(4) != checksum_of(row.bytes(0), row.bytes(1), top) &&
      row.number(4) != checksum_of(row.bytes(0), row.bytes(1), top, 1))
    database.damaged("its head fails its checksum");
  const Result<Lineage> lineage = Lineage::parse(row.bytes(0));
  const auto head = peek_checkpoint(row.bytes(1));
  if (!lineage || !head) database.damaged("its head cannot be read");
  return Head{*lineage, {*head, std::string(row.bytes(1))}, top};
}

SavedState::SavedState(const std::optional<std::filesystem::path>& folder)
    : database_(folder ? *folder / file_name : "", Database::Mode::read_write),
      committed_(prepare_saved_state(database_)),
      tree_(database_, committed_ ? std::optional(committed_->top) : std::nullopt) {
  database_.run("BEGIN");
  if (!committed_) return;
  lineage_ = committed_->lineage;
  size_ = committed_->checkpoint.size;
  overlay_.emplace(static_cast<const StateView*>(this));
}

void SavedState::begin(const Genesis& genesis) {
  contract::invariant(size_ == 0, "a state begins once");
  database_.execute(
      "CREATE TABLE head (id INTEGER PRIMARY KEY, lineage TEXT, checkpoint TEXT, branch INTEGER, root BLOB, "
      "checksum INTEGER); CREATE TABLE boards (game INTEGER PRIMARY KEY, board BLOB)");
  StateTree::create_table(database_);
  Balances::create_table(database_);
  lineage_ = Lineage(genesis);
  overlay_.emplace(static_cast<const StateView*>(this));
  absorb(contract::genesis_state(genesis.parameters.dim));
  flush();
}

void SavedState::commit(const Checkpoint& checkpoint) {
  contract::invariant(checkpoint.size == size_, "a state is committed under its own checkpoint");
  const StateTree::Top top = flush();
  const std::string lineage = lineage_.text();
  database_.run("INSERT OR REPLACE INTO head VALUES (0, ?, ?, ?, ?, ?)", lineage, checkpoint.note, top.row,
                top.root, checksum_of(lineage, checkpoint.note, top));
  database_.execute("COMMIT; BEGIN");
  committed_ = Head{lineage_, checkpoint, top};
}

StateTree::Top SavedState::flush() {
  const contract::Diff diff = std::exchange(overlay_.value().diff, {});
  contract::for_each_record_kind([&]<typename Kind>(Kind /*kind*/) {
    for (const auto& [key, value] : diff.*Kind::in_diff)
      tree_.put(StatePath::of(Kind::path_byte, key), record_line<Kind>(key, summary_of(value)));
  });
  for (const auto& [id, game] : diff.games)
    database_.run("INSERT OR REPLACE INTO boards VALUES (?, ?)", id, Blob{contract::pack(game.board)});
  return tree_.save();
}

void SavedState::look_up(const AnyLookup& lookup) const {
  std::visit(
      [&]<typename Kind>(const Lookup<Kind>& each) {
        const std::optional<std::string> line = tree_.find(Subject::of<Kind>(each.key));
        if (!line) return;
        if constexpr (std::is_same_v<Kind, records::Games>) {
          each.found = with_board(parse_record<Kind>(*line));
        } else {
          each.found = parse_record<Kind>(*line).value;
        }
      },
      lookup);
}

contract::Game SavedState::with_board(const Record<records::Games>& record) const {
  const auto& [id, summary] = record;
  Query row = database_.query("SELECT board FROM boards WHERE game = ?", id);
  if (!row.next() || contract::sha256({row.bytes(0)}) != summary.board_hash)
    database_.damaged(fmt::format("the board of game {} does not match its record", to_string(id)));
  return {summary.rule, summary.generation, board_in(row, 0, lineage_.parameters().dim), summary.owner};
}

// The highest possible path of a game leads to the newest game.
std::uint64_t SavedState::creator_game_count() const {
  StatePath last = Subject::of<records::Games>(GameId::infinite).path;
  std::fill(last.bytes.begin() + 1, last.bytes.end(), 0xff);
  return static_cast<std::uint64_t>(parse_record<records::Games>(tree_.nearest(last)).key) + 1;
}

}  // namespace ledger

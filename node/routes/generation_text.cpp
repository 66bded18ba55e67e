#include "node/routes/generation_text.hpp"

#include "ledger/base/json_build.hpp"
#include "ledger/format/wire.hpp"
#include "node/routes/arguments.hpp"
#include "node/routes/views.hpp"

namespace node {
namespace {

constexpr std::string_view end_of_generation = "]}";

/// The generation's JSON, up to and including the `[` of `revived`.
std::string opening_of(const ledger::GenerationRecord& record) {
  // clang-format off
  std::string text = ledger::dump(ledger::object(
      "generation", record.generation,
      "rows", ledger::to_json(record.board),
      "board_hash", contract::hash_of(record.board).hex(),
      "population", record.board.population(),
      "evolved_by", record.evolved_by ? Json(record.evolved_by->hex()) : Json(),
      "entry", record.entry,
      "revived", Json::array()));
  // clang-format on
  text.resize(text.size() - end_of_generation.size());
  return text;
}

void append_piece(std::string& text, Revivals& revivals, const ledger::Indexes& indexes) {
  for (const ledger::RevivalRecord& revival : revivals.take(indexes))
    text.append(text.ends_with('[') ? "" : ",").append(ledger::dump(to_json(revival)));
  if (revivals.done()) text += end_of_generation;
}

}  // namespace

std::vector<ledger::RevivalRecord> Revivals::take(const ledger::Indexes& indexes) {
  if (done()) return {};
  // One more than a piece, to learn whether this is the last.
  std::vector<ledger::RevivalRecord> piece =
      indexes.revival_records(generation_, {next_, limits::revivals_per_piece + 1});
  std::erase_if(piece, [this](const ledger::RevivalRecord& revival) { return revival.index >= end_; });
  next_ = piece.size() > limits::revivals_per_piece ? piece.back().index : end_;
  if (!done()) piece.pop_back();
  return piece;
}

GenerationText generation_text(const Services& services, const ledger::Indexes& indexes,
                               const ledger::GameRecord& game, std::uint64_t generation,
                               std::size_t least_bytes) {
  const ledger::GenerationRecord record =
      found(indexes.generation_record(game, generation), "generation of that game");
  Revivals revivals(game, record);
  std::string start = opening_of(record);
  do {
    append_piece(start, revivals, indexes);
  } while (!revivals.done() && start.size() < least_bytes);
  if (revivals.done()) return {std::move(start)};

  return {std::move(start), [&services, revivals]() mutable {
            std::string piece;
            try {
              if (!revivals.done()) append_piece(piece, revivals, services.store.view().indexes);
            } catch (const DamagedStore& damage) {
              services.damage.raise(damage);
              throw;
            }
            return piece;
          }};
}

}  // namespace node

#pragma once

#include <chrono>
#include <span>

#include "client/api/pinned_log.hpp"
#include "ledger/format/entry.hpp"
#include "ledger/format/wire.hpp"
#include "ledger/log/proof.hpp"

namespace client {

/// A generation whose board is in the signed log.
struct Generation {
  GameId game = GameId::infinite;
  std::uint64_t number = 0;
  life::Rule rule;
  life::Board board;
  std::vector<life::Cell> revived;
  /// The last entry that changed it.
  std::uint64_t entry = 0;
};

/// Reads from one node, checking against its log whatever can be checked without a replay.
class Session {
 public:
  struct Options {
    std::string url;
    std::optional<ledger::VerifierKey> key;
    std::chrono::milliseconds timeout;
    Notice notice;
  };

  explicit Session(const Options& options)
      : options_(options),
        http_(options.url, {.timeout = options.timeout}),
        log_(http_, options.key, options.notice) {}

  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] Http& http() { return http_; }
  [[nodiscard]] PinnedLog& log() { return log_; }
  [[nodiscard]] const contract::Parameters& parameters() const { return log_.lineage().parameters(); }
  /// By the node's clock, which decides when a transaction expires.
  [[nodiscard]] std::uint64_t now_ms();
  /// The node's minimum time between evolves of Infinite, or 0.
  [[nodiscard]] std::uint64_t pace_ms();

  /// The reply is not checked against the log. Throws `Refused` if it is a problem.
  [[nodiscard]] Json get(const std::string& path);
  /// The same, but empty if the node answers `not_found`.
  [[nodiscard]] std::optional<Json> get_if_present(const std::string& path);
  /// Up to `count` items of a list. `path` has no `limit` or `cursor`.
  [[nodiscard]] std::vector<Json> list(const std::string& path, const char* name, std::uint64_t count);
  /// The same, one at a time, for as long as `visit` returns true.
  void visit_list(const std::string& path, const char* name, std::uint64_t count,
                  const std::function<bool(const Json&)>& visit, std::optional<std::uint64_t> from = {});
  [[nodiscard]] OrProblem<std::vector<Event>> simulate(const ledger::Simulation& simulation);

  /// These are checked against the log. Without a number, it is the newest generation.
  [[nodiscard]] Generation generation(GameId game, std::optional<std::uint64_t> number = {});
  [[nodiscard]] std::string entry_text(std::uint64_t index);
  [[nodiscard]] ledger::Entry entry(std::uint64_t index) { return read_entry(index, entry_text(index)); }
  /// Requires the text to be checked already.
  [[nodiscard]] ledger::Entry read_entry(std::uint64_t index, const std::string& text);

  [[nodiscard]] ledger::Proof proof(std::uint64_t index) {
    return {.extra = entry_text(index),
            .index = index,
            .path = log_.prove(index),
            .checkpoint = log_.checkpoint().note};
  }

  /// The JSON of a 200 reply, or a problem. Anything else, such as a proxy's error page, is thrown as
  /// `IoError`.
  [[nodiscard]] OrProblem<Json> read_reply(const Http::Reply& reply) const;

 private:
  void require_in_log(const Generation& generation);

  Options options_;
  Http http_;
  PinnedLog log_;
};

/// Fields of a node's reply. A missing field, or one of the wrong type, throws `IoError`.
[[nodiscard]] const Json& field_of(const Json& object, const char* key);
[[nodiscard]] const Json& list_of(const Json& object, const char* key);
[[nodiscard]] std::uint64_t number_of(const Json& object, const char* key);
/// This one may be missing or null.
[[nodiscard]] std::optional<std::uint64_t> number_if_any(const Json& object, const char* key);
[[nodiscard]] std::string text_of(const Json& object, const char* key);
[[nodiscard]] contract::Holdings holdings_of(const Json& account);
[[nodiscard]] contract::KeyList keys_of(const Json& reply);
[[nodiscard]] life::Board board_of(const Json& game, int dim);
[[nodiscard]] contract::Game game_of(const Json& game, int dim);

}  // namespace client

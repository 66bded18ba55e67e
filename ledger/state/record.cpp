#include "ledger/state/record.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <bit>

#include "ledger/format/transaction.hpp"

namespace ledger {
namespace {

enum class RecordKind : std::uint8_t { game, token, account, start };

StatePath path_of(RecordKind kind, const Hash& rest) {
  StatePath path{{static_cast<std::uint8_t>(kind)}};
  std::ranges::copy(rest.bytes, path.bytes.begin() + 1);
  return path;
}

StatePath path_of(RecordKind kind, std::uint64_t number) {
  StatePath path{{static_cast<std::uint8_t>(kind)}};
  for (auto byte = path.bytes.rbegin(); number > 0; number >>= 8) *byte++ = static_cast<std::uint8_t>(number);
  return path;
}

/// The fields of a record that must be of one kind.
class RecordFields {
 public:
  RecordFields(std::string_view record, std::size_t count) : record_(record), fields_(split(record, ' ')) {
    if (fields_.size() != count) misfit();
  }

  [[nodiscard]] std::string_view operator[](std::size_t position) const { return fields_[position]; }

  template <typename Parse>
  [[nodiscard]] auto read(std::size_t position, Parse parse) const {
    const auto value = parse(fields_[position]);
    if (!value) misfit();
    return *value;
  }

  [[noreturn]] void misfit() const { throw Corruption(fmt::format("\"{:.200}\" is not a record", record_)); }

 private:
  std::string_view record_;
  std::vector<std::string_view> fields_;
};

}  // namespace

unsigned StatePath::first_difference(const StatePath& other) const {
  const auto [ours, theirs] = std::ranges::mismatch(bytes, other.bytes);
  if (ours == bytes.end()) return bits;
  return static_cast<unsigned>(8 * (ours - bytes.begin()) +
                               std::countl_zero(static_cast<std::uint8_t>(*ours ^ *theirs)));
}

Subject Subject::game(GameId id) {
  const std::uint64_t place = id == GameId::infinite ? 0 : static_cast<std::uint64_t>(id) + 1;
  return {"game " + to_string(id), path_of(RecordKind::game, place)};
}

Subject Subject::token(TokenId id) { return {"token " + std::to_string(id), path_of(RecordKind::token, id)}; }

Subject Subject::account(const Account& account) {
  return {"account " + account.hex(), path_of(RecordKind::account, contract::sha256({account.raw()}))};
}

Subject Subject::start(const Hash& board_hash) {
  return {"start " + board_hash.hex(), path_of(RecordKind::start, board_hash)};
}

std::optional<Subject> Subject::parse(std::string_view text) {
  const std::size_t space = text.find(' ');
  if (space == std::string_view::npos) return std::nullopt;
  const std::string_view kind = text.substr(0, space);
  const std::string_view name = text.substr(space + 1);
  const auto made = [](const auto& value, auto make) {
    return value ? std::optional(make(*value)) : std::nullopt;
  };
  if (kind == "game") return made(parse_game(name), game);
  if (kind == "token") return made(parse_number(name), token);
  if (kind == "account") return made(Account::parse(name), account);
  return kind == "start" ? made(Hash::parse(name), start) : std::nullopt;
}

std::optional<Subject> Subject::of_record(std::string_view record) {
  return parse(record.substr(0, record.find(' ', record.find(' ') + 1)));
}

bool Subject::is_that_of(std::string_view record) const {
  return record.starts_with(text) && (record.size() == text.size() || record[text.size()] == ' ');
}

GameSummary GameSummary::of(const contract::Game& game) {
  return {game.owner, game.rule, game.generation, contract::hash_of(game.board)};
}

std::string game_record(GameId id, const GameSummary& game) {
  return fmt::format("game {} {} {} {} {}", to_string(id), game.owner ? game.owner->hex() : "none",
                     protocol_spelling(game.rule), game.generation, game.board_hash.hex());
}

std::string token_record(TokenId id, const contract::Token& token) {
  return fmt::format(FMT_COMPILE("token {} {} {}"), id, token.owner.hex(), token.used ? "used" : "unused");
}

std::string account_record(const Account& account, const contract::Holdings& held) {
  return fmt::format("account {} {} {} {} {} {}", account.hex(), held.nonce, held.credits, held.tokens,
                     held.unused_tokens, held.games);
}

std::string start_record(const Hash& board_hash, GameId game) {
  return fmt::format("start {} {}", board_hash.hex(), to_string(game));
}

GameSummary game_in(std::string_view record) {
  const RecordFields fields(record, 6);
  return {fields[2] == "none" ? std::nullopt : std::optional(fields.read(2, Account::parse)),
          fields.read(3, life::parse_protocol_rule), fields.read(4, parse_number),
          fields.read(5, Hash::parse)};
}

contract::Token token_in(std::string_view record) {
  const RecordFields fields(record, 4);
  if (fields[3] != "used" && fields[3] != "unused") fields.misfit();
  return {fields.read(2, Account::parse), fields[3] == "used"};
}

contract::Holdings holdings_in(std::string_view record) {
  const RecordFields fields(record, 7);
  const auto number = [&](std::size_t position) { return fields.read(position, parse_number); };
  return {number(2), number(3), number(4), number(5), number(6)};
}

GameId game_id_in(std::string_view record) {
  return record.starts_with("game ") ? RecordFields(record, 6).read(1, parse_game)
                                     : RecordFields(record, 3).read(2, parse_game);
}

Hash record_root(std::string_view record) { return contract::sha256({"\x02", record, "\n"}); }

Hash branch_root(unsigned bit, const Hash& zeros, const Hash& ones) {
  const std::array head = {'\x03', static_cast<char>(bit >> 8), static_cast<char>(bit)};
  return contract::sha256({{head.data(), head.size()}, zeros.raw(), ones.raw()});
}

}  // namespace ledger

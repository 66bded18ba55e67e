#include "node/routes/arguments.hpp"

#include "ledger/base/text.hpp"

namespace node {
namespace {

template <typename Value>
Value well_formed(std::optional<Value> value, const char* name, const char* form) {
  if (!value) throw Rejection(Code::malformed, "{} must be {}", name, form);
  return *value;
}

}  // namespace

std::uint64_t number_named(std::string_view text, const char* name) {
  return well_formed(ledger::parse_number(text), name,
                     "a whole number below 2^53, without sign or leading zeros");
}

Account account_named(std::string_view text) {
  return well_formed(Account::parse(text), "an account", "64 lower-case hex digits");
}

Hash hash_named(std::string_view text, const char* name) {
  return well_formed(Hash::parse(text), name, "64 lower-case hex digits");
}

GameId game_id_named(std::string_view text) {
  return well_formed(ledger::parse_game(text), "a game", "'infinite' or a Creator game's number");
}

ledger::GameRecord game_named(const ledger::Indexes& indexes, std::string_view text) {
  return found(indexes.game_record(game_id_named(text)), "game; /v1/games lists them");
}

std::optional<std::uint64_t> number_parameter(const Request& request, const char* name) {
  const std::optional<std::string_view> text = request.parameter(name);
  return text ? std::optional(number_named(*text, name)) : std::nullopt;
}

bool flag_parameter(const Request& request, const char* name) {
  const std::string_view text = request.parameter(name).value_or("false");
  return well_formed(text == "true" || text == "false" ? std::optional(text == "true") : std::nullopt, name,
                     "true or false");
}

std::vector<std::string_view> list_parameter(const Request& request, const char* name, std::size_t most) {
  const std::optional<std::string_view> text = request.parameter(name);
  if (!text) return {};
  std::vector<std::string_view> items = ledger::split(*text, ',');
  if (items.size() > most)
    throw Rejection(Code::malformed, "?{}= may list at most {}; ask for fewer at a time", name, most);
  return items;
}

}  // namespace node

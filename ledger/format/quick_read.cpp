#include "ledger/format/quick_read.hpp"

#include <algorithm>

#include "ledger/base/limits.hpp"

namespace ledger {
namespace {

/// After a mismatch it goes on harmlessly, and `is_complete` is false.
class QuickReader {
 public:
  explicit QuickReader(std::string_view json) : rest_(json) {}

  [[nodiscard]] bool is_complete() {
    skip_spaces();
    return matches_ && rest_.empty();
  }

  void read(SignedTransaction& transaction) {
    Transaction& body = transaction.body;
    matches_ &= take_key('{', "ledger");
    read(body.ledger);
    (*this)("sender", body.sender);
    (*this)("signer", body.signer);
    (*this)("nonce", body.nonce);
    (*this)("expires", body.expires_ms);
    matches_ &= take_key(',', "calls");
    read_list(body.calls, limits::transaction_calls);
    (*this)("signature", transaction.signature);
    matches_ &= take('}');
  }

  void read_batch(std::vector<SignedTransaction>& transactions, std::size_t max_count) {
    matches_ &= take_key('{', "transactions");
    read_list(transactions, max_count);
    matches_ &= take('}');
  }

  /// These read a member that is not its object's first.
  void operator()(std::string_view name, auto& value) {
    matches_ &= take_key(',', name);
    read(value);
  }
  template <typename Value>
  void operator()(std::string_view name, std::optional<Value>& value) {
    if (take_key(',', name)) read(value.emplace());
  }

 private:
  void read(Call& call) {
    matches_ &= take_key('{', "call");
    set(call, contract::alternative_named<Call>(take_string()));
    contract::for_each_call_field(call, *this);
    matches_ &= take('}');
  }
  void read(std::uint64_t& number) {
    skip_spaces();
    set(number, parse_number(take_while([](char c) { return c >= '0' && c <= '9'; })));
  }
  void read(GameId& game) {
    if (take_word("infinite")) {
      game = GameId::infinite;
    } else {
      std::uint64_t index = 0;
      read(index);
      game = contract::creator_game(index);
    }
  }
  template <std::size_t Size, typename Tag>
  void read(contract::Bytes<Size, Tag>& bytes) {
    set(bytes, bytes.parse(take_string()));
  }
  void read(auto& /*other*/) { matches_ = false; }

  void read_list(auto& items, std::size_t max_count) {
    matches_ &= take('[');
    do {
      read(items.emplace_back());
    } while (matches_ && items.size() < max_count && take(','));
    matches_ &= take(']');
  }

  template <typename Value>
  void set(Value& member, std::optional<Value> parsed) {
    matches_ &= parsed.has_value();
    if (parsed) member = std::move(*parsed);
  }

  std::string_view take_while(auto holds) {
    const std::string_view taken(rest_.begin(), std::ranges::find_if_not(rest_, holds));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void skip_spaces() {
    take_while([](char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; });
  }

  bool take(char mark) {
    skip_spaces();
    const bool is_next = rest_.starts_with(mark);
    if (is_next) rest_.remove_prefix(1);
    return is_next;
  }

  /// The text between two quotes, or else nothing. An escape stays in it, and so fits no name or value.
  std::string_view take_string() {
    if (!take('"')) return {};
    const std::string_view text = rest_.substr(0, rest_.find('"'));
    rest_.remove_prefix(text.size());
    return take('"') ? text : std::string_view();
  }

  /// These take all or nothing.
  bool take_word(std::string_view word) {
    return take_all([&] { return take_string() == word; });
  }
  bool take_key(char after, std::string_view name) {
    return take_all([&] { return take(after) && take_string() == name && take(':'); });
  }
  bool take_all(auto take_parts) {
    const std::string_view before = rest_;
    const bool took = take_parts();
    if (!took) rest_ = before;
    return took;
  }

  std::string_view rest_;
  bool matches_ = true;
};

}  // namespace

std::optional<SignedTransaction> quick_read_transaction(std::string_view json) {
  QuickReader reader(json);
  SignedTransaction transaction;
  reader.read(transaction);
  return reader.is_complete() ? std::optional(std::move(transaction)) : std::nullopt;
}

std::optional<std::vector<SignedTransaction>> quick_read_batch(std::string_view json, std::size_t max_count) {
  QuickReader reader(json);
  std::vector<SignedTransaction> transactions;
  reader.read_batch(transactions, max_count);
  return reader.is_complete() ? std::optional(std::move(transactions)) : std::nullopt;
}

}  // namespace ledger

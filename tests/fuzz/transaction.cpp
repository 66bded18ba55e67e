// Any JSON is refused, or means the same after a trip through JSON and through the signed text.

#include <nlohmann/json.hpp>

#include "contract/state_view.hpp"
#include "ledger/format/naming.hpp"
#include "ledger/format/quick_read.hpp"
#include "ledger/format/wire.hpp"
#include "ledger/state/record.hpp"
#include "tests/fuzz/target.hpp"

namespace {

using namespace ledger;

Json through_text(const Json& json) { return parse_json(dump(json)).value(); }

/// Whatever parses may reach the contract.
void execute(const Account& sender, const std::optional<PublicKey>& signer, const std::vector<Call>& calls) {
  contract::Overlay state({.dim = 8, .spawn_cost = 0}, contract::genesis_state(8));
  if (signer) {
    const auto role = static_cast<contract::KeyRole>(signer->bytes[0] % contract::role_names.size());
    state.absorb({.keys = {{sender, {{sender, {}}, {*signer, {role}}}}}});
  }
  const auto changes = contract::transition(state, {.sender = sender, .signer = signer, .calls = calls}, {});
  invariant(changes ? changes->effects.size() <= calls.size() : changes.error().call < calls.size(),
            "a call has at most one effect, and a refusal names its call");
  if (!changes) return;
  for (const auto& [account, keys] : changes->diff.keys) {
    const auto is_owner = [](const auto& key) {
      return key.second == contract::KeyRights{contract::KeyRole::owner};
    };
    invariant(keys.size() <= limits::account_keys && std::ranges::any_of(keys, is_owner),
              "an account keeps an owner");
    invariant(parse_record<records::Keys>(record_line<records::Keys>(account, keys)).value == keys,
              "its keys read back");
  }
}

void check(const SignedTransaction& transaction) {
  invariant(transaction_from_json(through_text(to_json(transaction))).value() == transaction,
            "the JSON reads back");
  const std::string text = to_text(transaction.body) + "signature " + transaction.signature.hex() + '\n';
  Lines lines(text);
  invariant(take_transaction(lines).value() == transaction && lines.rest().empty(), "the text reads back");
  execute(transaction.body.sender, transaction.body.signer, transaction.body.calls);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto json = parse_json(text_of(data, size));
  if (const auto quick = quick_read_transaction(text_of(data, size)))
    invariant(json && transaction_from_json(*json).value() == *quick, "both readers agree");
  if (!json) return 0;
  if (const auto transaction = transaction_from_json(*json)) {
    check(*transaction);
  } else {
    invariant(problem_from_json(through_text(to_json(transaction.error())))->is(Code::malformed),
              "a refusal reads back, whatever it quotes");
  }
  if (const auto simulation = simulation_from_json(*json))
    execute(simulation->sender, simulation->signer, simulation->calls);
  if (const auto receipt = receipt_from_json(*json)) {
    invariant(receipt_from_json(through_text(to_json(*receipt))).value() == *receipt,
              "the receipt reads back");
  }
  if (const auto naming = naming_or_takedown_from_json(*json)) {
    invariant(naming_or_takedown_from_json(through_text(to_json(*naming))).value() == *naming &&
                  printable(naming->name) == naming->name,
              "the naming reads back, and is harmless on a terminal");
  }
  if (const auto refusal = problem_from_json(*json)) {
    invariant(problem_from_json(through_text(to_json(*refusal)))->is(refusal->cause), "the code reads back");
  }
  return 0;
}

#include "client/cli/play/proved.hpp"

#include <fmt/core.h>

#include "client/cli/play/assurance.hpp"
#include "client/cli/play/describe.hpp"

namespace client::cli {
namespace {

/// Under another key than the one that it names, a founding entry can only be part of a successor's past.
tl::expected<std::string, std::string> read_founding(const std::string& words,
                                                     const ledger::VerifierKey& named,
                                                     const ledger::VerifierKey& key, bool is_last) {
  if (named == key) return words;
  if (is_last || named.name == key.name || named.public_key == key.public_key)
    return tl::make_unexpected("the founding entry names another key");
  return fmt::format("{}\nIt names another key, {}, so the log is a successor's or is illegal.", words,
                     named.text());
}

/// What an entry in a log of that size shows, or why it shows nothing.
tl::expected<std::string, std::string> read_entry(std::uint64_t index, const std::string& entry,
                                                  const ledger::VerifierKey& key, std::uint64_t size) {
  ledger::require_known_version(index, entry);
  if (index == 0) {
    const Result<ledger::Genesis> genesis = ledger::Genesis::parse(entry);
    if (!genesis) return tl::make_unexpected(genesis.error().detail);
    return read_founding("It is the genesis of ledger " + genesis->id().hex() + ".", genesis->key, key,
                         size == 1);
  }
  if (ledger::Succession::is_claimed_by(entry)) {
    const Result<ledger::Succession> succession = ledger::Succession::parse(index, entry);
    if (!succession) return tl::make_unexpected(succession.error().detail);
    return read_founding(fmt::format("It is the succession by which ledger {} follows ledger {}.",
                                     succession->id().hex(), succession->follows.hex()),
                         succession->key, key, size == index + 1);
  }
  const Result<ledger::Entry> record = ledger::parse_entry(index, entry);
  if (!record) return tl::make_unexpected("the entry is malformed: " + record.error().detail);
  const ledger::Transaction& body = record->transaction.body;
  if (const auto verified = ledger::verify(record->transaction, body.ledger); !verified) {
    return tl::make_unexpected(verified.error().code == Code::bad_signature
                                   ? "the operator logged it, but its sender's signature is not valid"
                                   : verified.error().detail);
  }
  return fmt::format("Account {} signed it, for ledger {}.\nBy the operator's record, at {} it {}.",
                     body.sender.hex(), body.ledger.hex(), describe_time(record->receipt.time_ms),
                     describe(body.calls, record->receipt.events));
}

std::string read_record(const ledger::StateProof& proof) {
  const std::optional<std::string> record = proof.record();
  const std::string& about = proof.about.text;
  if (about.starts_with("account "))
    return fmt::format("{} has {}{}", about, record ? "" : "no record, so ", describe(proof.holdings()));
  if (!record) return "there is no " + about;
  if (about.starts_with("start "))
    return fmt::format("{} is that of {}", about, describe(ledger::game_id_in(*record)));
  if (about.starts_with("token ")) {
    const contract::Token token = ledger::token_in(*record);
    return fmt::format("{} is {}, and belongs to {}", about, token.used ? "used" : "unused",
                       token.owner.hex());
  }
  const ledger::GameSummary game = ledger::game_in(*record);
  return fmt::format("{}, of {} under {}, is at generation {}, whose board has the hash {}", about,
                     game.owner ? game.owner->hex() : "nobody", protocol_spelling(game.rule), game.generation,
                     game.board_hash.hex());
}

/// A lying operator can seal any line at all.
std::string words_for(const ledger::StateProof& proof) {
  try {
    return read_record(proof);
  } catch (const Corruption&) {
    return fmt::format("the record is \"{}\", which no honest ledger holds", proof.trail.record);
  }
}

void add_backing(Json& json, const ledger::Policy& policy, const ledger::Backing& backing) {
  json["validated"] = policy.has_validators();
  json["signed_at"] = backing.signed_at ? Json(*backing.signed_at) : Json();
}

}  // namespace

Proved check_proof(const ledger::Proof& proof, const ledger::VerifierKey& key, const ledger::Policy& policy) {
  ledger::Backing backing;
  const auto shown = proof.check(key).and_then([&](const ledger::Checkpoint& checkpoint) {
    return policy.check(key, ledger::Note::parse(checkpoint.note).value())
        .and_then([&](const ledger::Backing& met) {
          return read_entry(proof.index, *proof.extra, key, checkpoint.size)
              .map([&](const std::string& entry) {
                backing = met;
                const std::string sealed =
                    fmt::format("That log was sealed {}.\n", describe(SealSupport{checkpoint.size, met}));
                return fmt::format("The operator of {} logged this as entry {}, in a log of {}.\n{}\n{}{}",
                                   key.name, proof.index, checkpoint.size, entry, met.signed_at ? sealed : "",
                                   met.validated() ? "Validators sign only a log that they have found legal."
                                                   : "Only an audit shows that it was legal.");
              });
        });
  });
  Proved proved{shown.has_value(), shown ? *shown : shown.error()};
  proved.json = ledger::object("ok", proved.ok, "index", proof.index, "detail", proved.detail);
  add_backing(proved.json, policy, backing);
  return proved;
}

Proved check_proof(const ledger::StateProof& proof, const ledger::VerifierKey& key,
                   const ledger::Policy& policy) {
  const auto backing = proof.check(key, policy);
  Proved proved{backing.has_value()};
  proved.detail = backing ? fmt::format("In {}, {}.\nProved {}.", key.name, words_for(proof),
                                        describe(SealSupport{proof.seal.head.size, *backing}))
                          : backing.error();
  proved.json =
      ledger::object("ok", proved.ok, "size", proof.seal.head.size, "about", proof.about.text, "record",
                     backing && proof.record() ? Json(*proof.record()) : Json(), "detail", proved.detail);
  add_backing(proved.json, policy, backing.value_or(ledger::Backing{}));
  return proved;
}

}  // namespace client::cli

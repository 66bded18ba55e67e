#include <fmt/core.h>

#include "client/cli/commands.hpp"
#include "client/cli/play/describe.hpp"
#include "client/cli/play/flags.hpp"
#include "ledger/audit/conviction.hpp"
#include "ledger/base/json_build.hpp"

namespace client::cli {
namespace {

struct VerifyOptions {
  std::string file;
  std::optional<std::string> key;
  bool json = false;
};

/// What a logged entry shows, or why it shows nothing.
tl::expected<std::string, std::string> read_entry(std::uint64_t index, const std::string& entry,
                                                  const ledger::VerifierKey& key) {
  ledger::require_known_version(index, entry);
  if (index == 0) {
    const Result<ledger::Genesis> genesis = ledger::Genesis::parse(entry);
    if (!genesis) return tl::make_unexpected(genesis.error().detail);
    if (genesis->key != key) return tl::make_unexpected("the genesis names another key");
    return "It is the genesis of ledger " + genesis->id().hex() + ".";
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

tl::expected<std::string, std::string> what_it_proves(const ledger::Proof& proof,
                                                      const ledger::VerifierKey& key) {
  const auto checkpoint = proof.check(key);
  if (!checkpoint) return tl::make_unexpected(checkpoint.error());
  return read_entry(proof.index, *proof.extra, key).map([&](const std::string& shown) {
    return fmt::format(
        "The operator of {} logged this as entry {}, in a log of {}.\n{}\nOnly an audit shows that it was "
        "legal.",
        key.name, proof.index, checkpoint->size, shown);
  });
}

bool verify_proof(const std::string& text, const ledger::VerifierKey& key, const VerifyOptions& options) {
  const auto proof = ledger::Proof::parse(text);
  if (!proof)
    throw BadInput(
        fmt::format("{} is not evidence, and is not a .tlog-proof: {}", options.file, proof.error()));
  const auto proven = what_it_proves(*proof, key);
  if (options.json) {
    say_json(ledger::object("ok", proven.has_value(), "index", proof->index, "detail",
                            proven ? *proven : proven.error()));
  } else {
    say(proven ? "OK: " + *proven : "FAILED: " + proven.error());
  }
  return proven.has_value();
}

bool verify_evidence(const std::string& text, const ledger::VerifierKey& key, const VerifyOptions& options) {
  const auto shown = ledger::Evidence::parse(text).and_then(
      [&](const ledger::Evidence& evidence) { return weigh(evidence, key); });
  const std::optional<ledger::Verdict> conviction = shown ? shown->conviction : std::nullopt;
  const std::string detail = shown ? shown->detail : "It shows nothing: " + shown.error() + '.';
  if (options.json) {
    say_json(ledger::object("ok", conviction.has_value(), "verdict",
                            conviction ? Json(name_of(*conviction)) : Json(), "detail", detail));
  } else {
    say(conviction ? fmt::format("CONVICTS: {}\n{}", name_of(*conviction), detail)
                   : "DOES NOT CONVICT\n" + detail);
  }
  return conviction.has_value();
}

void verify_file(const VerifyOptions& options) {
  const ledger::VerifierKey key = *key_flag(options.key);
  // Or an operator could escape by signing what looks like an editor's doing.
  const auto is_evidence = ledger::Evidence::is_claimed_by;
  const std::string text = read_text_file(options.file, limits::proof_bytes, is_evidence);
  if (!(is_evidence(text) ? verify_evidence : verify_proof)(text, key, options)) throw AlreadyRefused();
}

}  // namespace

void add_verify_command(const Command& program) {
  const Command command =
      program.subcommand(check_group, "verify", "Check a proof, or evidence against an operator, offline",
                         "  lifeledger verify move.tlog-proof --key \"$key\"\n"
                         "  lifeledger verify fork.evidence --key \"$key\"   # status 0 if it convicts");
  VerifyOptions& options = command.runs(verify_file);
  command.flag("FILE", &options.file, "A .tlog-proof, or an evidence file").required();
  command.flag("--key VKEY", &options.key, "The ledger's verifier key").required();
  declare_json(command, options.json);
}

}  // namespace client::cli

#include <fmt/core.h>

#include "client/cli/play/flags.hpp"
#include "client/cli/play/proved.hpp"
#include "ledger/audit/evidence_check.hpp"
#include "ledger/base/json_build.hpp"

namespace client::cli {
namespace {

struct VerifyOptions {
  std::string file;
  std::optional<std::string> key;
  PolicyFlag policy;
  bool json = false;
};

Proved check_proof_text(const std::string& text, const ledger::VerifierKey& key,
                        const VerifyOptions& options) {
  const ledger::Policy policy = options.policy.load().value_or(ledger::Policy());
  if (ledger::StateProof::has_heading(text)) {
    const auto proof = ledger::StateProof::parse(text);
    if (proof) return check_proof(*proof, key, policy);
    return {false, proof.error(), ledger::object("ok", false, "detail", proof.error())};
  }
  const auto proof = ledger::Proof::parse(text);
  if (proof) return check_proof(*proof, key, policy);
  throw BadInput(fmt::format("{} is not evidence or a state proof, and is not a .tlog-proof: {}",
                             options.file, proof.error()));
}

bool verify_proof(const std::string& text, const ledger::VerifierKey& key, const VerifyOptions& options) {
  const Proved proved = check_proof_text(text, key, options);
  if (options.json) {
    say_json(proved.json);
  } else {
    say(proved.words());
  }
  return proved.ok;
}

bool verify_evidence(const std::string& text, const ledger::VerifierKey& key, const VerifyOptions& options) {
  if (options.policy.file) throw BadInput("evidence is checked against the log key only; leave out --policy");
  const auto shown = ledger::Evidence::parse(text).and_then(
      [&](const ledger::Evidence& evidence) { return check_evidence(evidence, key); });
  const std::optional<ledger::Verdict> verdict = shown ? shown->proved_verdict : std::nullopt;
  const std::string detail = shown ? shown->detail : "It shows nothing: " + shown.error() + '.';
  if (options.json) {
    say_json(ledger::object("ok", verdict.has_value(), "verdict", verdict ? Json(name_of(*verdict)) : Json(),
                            "detail", detail));
  } else {
    say(verdict ? fmt::format("PROVES MISBEHAVIOUR: {}\n{}", name_of(*verdict), detail)
                : "DOES NOT PROVE MISBEHAVIOUR\n" + detail);
  }
  return verdict.has_value();
}

void verify_file(const VerifyOptions& options) {
  const ledger::VerifierKey key = *key_flag(options.key);
  // Evidence is read verbatim. Otherwise an operator could sign text that normalising would change.
  const auto is_evidence = ledger::Evidence::has_heading;
  const std::string text = read_pasted_file(options.file, limits::proof_bytes, is_evidence);
  if (!(is_evidence(text) ? verify_evidence : verify_proof)(text, key, options)) throw AlreadyRefused();
}

}  // namespace

void add_verify_command(const Command& program) {
  const Command command = program.subcommand(
      check_group, "verify", "Check a proof, or evidence against an operator, offline",
      "  lifeledger verify move.tlog-proof --key \"$key\"\n"
      "  lifeledger verify balance.proof --key \"$key\" --policy trusted.policy\n"
      "  lifeledger verify fork.evidence --key \"$key\"   # status 0 if it proves misbehaviour");
  VerifyOptions& options = command.runs(verify_file);
  command.flag("FILE", &options.file, "A state proof, a .tlog-proof, or an evidence file").required();
  command.flag("--key VKEY", &options.key, "The ledger's verifier key").required();
  command.flag("--policy FILE", &options.policy.file, "The validators and witnesses that must have signed");
  declare_json(command, options.json);
}

}  // namespace client::cli

#include "client/api/validator.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "ledger/base/clock.hpp"
#include "ledger/format/wire.hpp"

namespace client {
namespace {

using Round = Validator::Round;

ledger::SigningKey load_validator_key(const Validator::Options& options) {
  const std::filesystem::path file = options.key_file.value_or(options.audit.state.value() / "validator.key");
  if (!options.key_file && ledger::SigningKey::generate().save_new(file))
    options.audit.notice(fmt::format("This validator's key is now in {}.", file.string()));
  ledger::warn_if_exposed(file, options.audit.notice);
  return ledger::SigningKey::load(file);
}

Validator::Options with_checked_name(const Validator::Options& options) {
  if (ledger::is_origin(options.name)) return options;
  throw BadInput(
      "--name is 1 to 255 printable ASCII characters without a space or a +, such as example.org/validator");
}

Round waiting(std::string reason) { return {.reason = std::move(reason)}; }

[[noreturn]] void throw_rejected(const Http& http, const char* path, const Http::Reply& reply) {
  const auto problem = ledger::problem_from_json(ledger::parse_json(reply.body).value_or(Json()));
  throw IoError("{}{} answered with HTTP status {}{}", http.url(), path, reply.status,
                problem ? fmt::format(" ({}): {}", name_of(problem->cause), problem->detail) : "");
}

}  // namespace

Validator::Validator(const Options& options)
    : options_(with_checked_name(options)),
      http_(options.url, {.retries = Http::command_retries}),
      auditor_(log_, options.audit),
      key_(load_validator_key(options)) {
  (void)auditor_.seen();
  if (!options.guard_folder) return;
  guard_.emplace(*options.guard_folder / ("validator-" + key_.public_key().hex()), options.audit.key.value());
  guard_lock_ = guard_->lock();
  if (!guard_lock_)
    throw BadInput("another validator is running with this key; two could sign two histories");
  if (const std::optional<ledger::Checkpoint> guarded = guard_->read()) {
    guarded_size_ = guarded->size;
    auditor_.set_since(guarded->note);
  }
}

// The replay must have reached the checkpoint, which shows that the checkpoint extends the guard.
void Validator::advance_guard(const ledger::Checkpoint& checkpoint) {
  auditor_.set_since(std::nullopt);
  try {
    if (guard_) guard_->advance(checkpoint.note);
    guard_is_failing_ = false;
  } catch (const IoError& error) {
    if (!std::exchange(guard_is_failing_, true))
      options_.audit.notice(fmt::format(
          "The guard cannot be saved, so never go back to an old copy of this validator's folder; "
          "see XDG_STATE_HOME: {}",
          error.what()));
  }
}

tl::expected<Round, ledger::Finding> Validator::step() {
  constexpr const char* path = "/v1/seals/next";
  const Http::Reply offer = http_.read(path, {.max_bytes = limits::seal_bytes});
  if (offer.status == 404) return waiting(http_.url() + " offers no seal");
  if (offer.status != 200) throw_rejected(http_, path, offer);
  auto seal = ledger::Seal::open(offer.body, options_.audit.key.value());
  if (!seal) {
    return waiting("the proposed seal is refused, because " + seal.error() +
                   ledger::successor_warning(log_, options_.audit.key.value()));
  }

  const bool already_signed = has_signed(*seal);
  if (already_signed && offer.body == confirmed_offer_ && !is_due_again(*seal))
    return Round{Round::Outcome::already_signed};
  if (const std::uint64_t seen = std::max(auditor_.seen().size, guarded_size_); seal->head.size < seen) {
    return waiting(fmt::format("the proposed seal covers {} entries, and this validator has reached {}",
                               seal->head.size, seen));
  }
  const ledger::AuditResult audited = auditor_.advance_to(*seal);
  if (!audited) return tl::make_unexpected(audited.error());
  advance_guard(audited->checkpoint);
  if (!already_signed || is_due_again(*seal)) return post(std::move(*seal), *audited);
  confirmed_offer_ = offer.body;
  return Round{Round::Outcome::already_signed, *audited};
}

bool Validator::has_signed(const ledger::Seal& seal) const {
  const auto is_on = [&](const ledger::Note& note) {
    return note.cosignature_of(cosigner()).value_or(std::nullopt);
  };
  return is_on(seal.state_note) && is_on(seal.checkpoint_note);
}

// A new timestamp on a seal that the log has outgrown would make an old state look current.
bool Validator::is_due_again(const ledger::Seal& seal) {
  if (signed_at_ && std::chrono::steady_clock::now() < *signed_at_ + options_.refresh) return false;
  const auto checkpoint = ledger::open_checkpoint(log_.checkpoint(), options_.audit.key.value());
  return checkpoint && *checkpoint == seal.head;
}

// Other cosigners' lines are left out, so that a 200 means that this validator's were accepted.
Round Validator::post(ledger::Seal seal, const ledger::Audited& audited) {
  constexpr const char* path = "/v1/seals";
  const std::uint64_t now_seconds = ledger::now_ms() / 1000;
  for (ledger::Note* note : {&seal.state_note, &seal.checkpoint_note}) {
    *note = note->only_signed_by(audited.key);
    note->cosign(options_.name, key_, now_seconds);
  }
  const Http::Reply reply = http_.post_text(path, seal.text());
  if (reply.status == 409) return waiting("the node had moved on to another seal");
  if (reply.status != 200) throw_rejected(http_, path, reply);
  signed_at_ = std::chrono::steady_clock::now();
  return {Round::Outcome::taken, audited};
}

}  // namespace client

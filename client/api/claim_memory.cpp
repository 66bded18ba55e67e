#include "client/api/claim_memory.hpp"

#include <fmt/core.h>
#include <sodium.h>

#include "client/api/replies.hpp"
#include "ledger/base/json_build.hpp"
#include "ledger/format/local_fork.hpp"

namespace client {
namespace {

std::string short_name(const Hash& hash) { return hash.hex().substr(0, 24); }

[[noreturn]] void throw_damaged_claim(const std::string& file) {
  throw Corruption("{} is damaged. Restore it from a backup, or delete it to go on without it", file);
}

}  // namespace

ClaimMemory::ClaimMemory(const ledger::Lineage& lineage, const Account& account, const life::Rule& rule,
                         const life::Board& start, const std::optional<ledger::Salt>& salt)
    : ledger_id_(lineage.id()) {
  const auto stem_for = [&](const ledger::Salt& key) {
    return data_home() / "claims" / short_name(contract::sha256({claim_text(account, key, rule, start)}));
  };
  stem_ = stem_for({});
  // The folder is private, because it holds starts that nobody else has seen.
  ledger::make_folders(data_home() / "claims", 0700);
  const std::string salt_file = stem_ + ".salt";
  randombytes_buf(salt_.bytes.data(), ledger::Salt::size);
  std::ignore = ledger::create_secret_file(salt_file, salt.value_or(salt_).hex() + '\n');
  lock_ = ledger::lock(salt_file);
  const auto stored = ledger::Salt::parse(ledger::trim(ledger::read_file(salt_file, limits::kib)));
  if (!stored) throw_damaged_claim(salt_file);
  salt_ = salt.value_or(*stored);
  // Another device's claim on the same start has files of its own.
  if (salt_ != *stored) stem_ = stem_for(salt_);

  // A local fork shares the salt, so that it can rehearse the spawn of a real claim, but no progress.
  const bool is_fork = ledger::is_local_fork(lineage.key());
  if (is_fork) {
    const std::filesystem::path folder = data_home() / "local-fork-claims";
    ledger::make_folders(folder, 0700);
    stem_ = folder / std::filesystem::path(stem_).filename();
  }
  progress_file_ =
      fmt::format("{}-{}.json", stem_, short_name(is_fork ? lineage.id() : lineage.genesis().id()));
  const auto json =
      ledger::parse_json(ledger::read_file_if_present(progress_file_, limits::kib).value_or("{}"));
  if (!json) throw_damaged_claim(progress_file_);
  try {
    progress_ = {number_if_any(*json, "entry"), number_if_any(*json, "nonce"),
                 json->contains("ledger") ? Hash::parse(text_of(*json, "ledger")) : std::nullopt,
                 number_if_any(*json, "spawned")};
  } catch (const IoError&) {
    throw_damaged_claim(progress_file_);
  }
}

void ClaimMemory::save(const Progress& progress) {
  using ledger::or_null;
  Json json = ledger::object("entry", or_null(progress.entry), "nonce", or_null(progress.nonce), "spawned",
                             or_null(progress.spawned));
  if (progress.ledger_id) json["ledger"] = progress.ledger_id->hex();
  ledger::replace_file(progress_file_, ledger::dump(json) + '\n');
  progress_ = progress;
}

std::filesystem::path ClaimMemory::save(const ledger::ClaimProof& proof) const {
  std::filesystem::path file =
      fmt::format("{}-{}-{}.claim", stem_, short_name(ledger_id_), proof.proof.index);
  ledger::replace_file(file, proof.text());
  return file;
}

}  // namespace client

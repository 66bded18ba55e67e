#include "client/api/kept_evidence.hpp"

#include <fmt/core.h>

#include "client/api/node_memory.hpp"

namespace client {

KeptEvidence keep_evidence(const ledger::Evidence& evidence, const std::optional<std::string>& file) {
  try {
    const std::filesystem::path path =
        file ? std::filesystem::path(*file) : data_home() / "evidence" / evidence.file_name();
    if (!file) ledger::make_folders(path.parent_path(), 0700);
    ledger::replace_file(path, evidence.text());
    return {path, fmt::format(
                      "The evidence is saved. Anyone who has it and the ledger's key can see what it shows:\n"
                      "  lifeledger verify {} --key VKEY",
                      path.string())};
  } catch (const std::runtime_error& error) {
    return {.message = fmt::format("The evidence could not be saved ({}), so here it is:\n{}", error.what(),
                                   evidence.text())};
  }
}

}  // namespace client

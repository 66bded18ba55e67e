// A proof has one spelling, and holds for one entry at one place.

#include "ledger/log/proof.hpp"

#include "ledger/log/checkpoint.hpp"
#include "ledger/log/merkle.hpp"
#include "tests/fuzz/target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace ledger;
  const auto proof = Proof::parse(text_of(data, size));
  if (!proof) return 0;
  invariant(proof->text() == text_of(data, size), "the proof reads back");

  const auto head = peek_checkpoint(proof->checkpoint);
  if (!head) return 0;
  const auto holds = [&](const std::string& entry, std::uint64_t index) {
    return check_inclusion(proof->path, leaf_hash(entry), index, head->size, head->root);
  };
  const std::string entry = proof->extra.value_or("");
  if (holds(entry, proof->index)) {
    invariant(proof->index < head->size, "a proven entry is in the tree");
    invariant(!holds(entry + '\n', proof->index) && !holds(entry, proof->index ^ 1),
              "it proves nothing else");
  }
  return 0;
}

// A state proof has one spelling, and no change to one proves that a record of the vectors is absent.

#include "ledger/state/state_proof.hpp"

#include "tests/fuzz/target.hpp"
#include "tests/fuzz/vector_key.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace ledger;
  auto proof = StateProof::parse(text_of(data, size));
  if (!proof) return 0;
  invariant(proof->text() == text_of(data, size), "the proof reads back");
  (void)Subject::of_record(proof->trail.record);
  if (!proof->check(vector_key)) return 0;

  // The sealed ledger has the tokens 2 to 106.
  for (const TokenId id : {1, 2, 3, 106, 107}) {
    proof->about = Subject::of<records::Tokens>(id);
    if (proof->reaches_root())
      invariant(proof->record().has_value() == (id >= 2 && id <= 106), "it proves only what is so");
  }
  return 0;
}

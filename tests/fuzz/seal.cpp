// No change to a seal makes it vouch for another state.

#include "ledger/state/seal.hpp"

#include "tests/fuzz/target.hpp"
#include "tests/fuzz/vector_key.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace ledger;
  const auto seal = Seal::parse(text_of(data, size));
  if (!seal) return 0;
  invariant(seal->text() == text_of(data, size), "the seal reads back");
  if (seal->check(vector_key))
    invariant(seal->head == signed_head && seal->state_root == signed_state, "only what was signed opens");
  return 0;
}

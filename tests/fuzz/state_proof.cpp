// A state proof has one spelling, and no change to one proves that a record of the vectors is absent.

#include "ledger/state/state_proof.hpp"

#include "tests/fuzz/target.hpp"
#include "tests/fuzz/vector_key.hpp"

namespace {

void check_spelling(const std::string& line) try {
  const std::optional<ledger::Subject> subject = ledger::Subject::of_record(line);
  if (!subject) return;
  std::visit(
      [&]<typename Kind>(Kind /*kind*/) {
        const auto [key, value] = ledger::parse_record<Kind>(line);
        invariant(ledger::record_line<Kind>(key, value) == line, "the record reads back");
      },
      subject->kind);
} catch (const ledger::Corruption&) {
  return;  // A dishonest operator can seal any line.
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace ledger;
  auto proof = StateProof::parse(text_of(data, size));
  if (!proof) return 0;
  invariant(proof->text() == text_of(data, size), "the proof reads back");
  check_spelling(proof->trail.record);
  if (!proof->check(vector_key)) return 0;

  // The sealed ledger has the tokens 2 to 106.
  for (const TokenId id : {1, 2, 3, 106, 107}) {
    proof->about = Subject::of<records::Tokens>(id);
    if (proof->reaches_root())
      invariant(proof->record().has_value() == (id >= 2 && id <= 106), "it proves only what is so");
  }
  return 0;
}

// Evidence reads back as it was parsed, and none can be made against a key that has signed nothing wrong.

#include "ledger/audit/audit.hpp"
#include "tests/fuzz/target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace ledger;
  // The seeds are made of this key's honest log, in tests/fixtures/release-1.
  static const VerifierKey key =
      VerifierKey::parse("example.org/release-1+9db4f3a5+Adgro3sfzCYr1X7bTeVb+5LxGAABOmHf7ABQ5cxfkl/o")
          .value();
  const auto evidence = Evidence::parse(text_of(data, size));
  if (!evidence) return 0;
  const auto again = Evidence::parse(evidence->text());
  invariant(again && again->content == evidence->content, "the evidence reads back");
  invariant(!check_evidence(*evidence, key).value_or(EvidenceResult()).proved_verdict,
            "an honest log convicts nobody");
  return 0;
}

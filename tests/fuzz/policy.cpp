// A policy is refused with a line, or reads back; and one that asks for validators is not met without them.

#include "ledger/log/policy.hpp"

#include <algorithm>

#include "tests/fuzz/target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace ledger;
  const auto policy = Policy::parse(text_of(data, size));
  if (!policy) {
    invariant(policy.error().starts_with("line "), "a refusal names its line");
    invariant(std::ranges::none_of(policy.error(), [](char c) { return c >= 0 && c < ' '; }),
              "a refusal is safe to print");
    return 0;
  }
  invariant(Policy::parse(policy->text()).value().text() == policy->text(), "the policy reads back");
  const Note unsigned_note{"text\n"};
  invariant(!policy->has_validators() || !policy->check({"log"}, unsigned_note, &unsigned_note),
            "validators are needed");
  return 0;
}

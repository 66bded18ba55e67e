// An entry has one spelling: whatever parses is written again byte for byte.

#include "ledger/format/entry.hpp"

#include <fmt/core.h>

#include "tests/fuzz/target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace ledger;
  const std::string_view text = text_of(data, size);
  try {
    require_known_version(1, text);
  } catch (const NewerFormat&) {
    invariant(!Genesis::parse(text) && !Succession::parse(text) && !parse_entry(1, text),
              "a newer format is not read as this one");
  }

  const auto key = Genesis::key_in(text);
  if (const auto genesis = Genesis::parse(text)) {
    invariant(genesis->text() == text && key == genesis->key, "the genesis reads back");
  }

  if (const auto succession = Succession::parse(text)) {
    invariant(succession->text() == text && Succession::has_heading(text), "the succession reads back");
  }
  if (const auto lineage = Lineage::parse(text)) invariant(lineage->text() == text, "the lineage reads back");

  const auto record = parse_entry(1, text);
  if (!record) return 0;
  const auto& [receipt, transaction] = *record;
  invariant(text == fmt::format("{}signature {}\ntime {}\n{}", to_text(transaction.body),
                                transaction.signature.hex(), receipt.time_ms, event_lines(receipt.events)),
            "the entry reads back");
  if (const auto verified = verify_entry(text, transaction.body.ledger)) {
    invariant(verified->transaction.id() == receipt.id, "a replay and a reader agree on the id");
  }
  return 0;
}

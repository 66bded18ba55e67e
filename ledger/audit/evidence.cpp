#include "ledger/audit/evidence.hpp"

#include <fmt/core.h>

namespace ledger {
namespace {

constexpr std::string_view evidence_heading = "lifeledger/1 evidence";

std::string text_of(const Prefix& prefix) {
  return fmt::format("prefix {} {}\n", prefix.head.size, to_base64(prefix.head.root.raw())) +
         path_text(prefix.path) + prefix.checkpoint;
}

OrError<Prefix> take_prefix(Lines& lines) {
  const std::vector<std::string_view> words = split(lines.take_field("prefix").value_or(""), ' ');
  const auto size = parse_number(words.front());
  const auto root = Hash::from_raw(from_base64(words.back()).value_or(""));
  if (words.size() != 2 || !size || !root) return reject("a prefix line is missing or malformed");
  auto path = take_path(lines);
  if (!path) return reject(path.error());

  // A note contains exactly one empty line, so the second empty line ends it.
  std::string note;
  bool past_gap = false;
  for (auto line = lines.take(); line && !(past_gap && line->empty()); line = lines.take()) {
    past_gap |= line->empty();
    note.append(*line).push_back('\n');
  }
  return Prefix{{*size, *root}, std::move(*path), std::move(note)};
}

OrError<Evidence> take_two_histories(Lines& lines) {
  TwoHistories histories;
  for (Prefix& history : histories) {
    auto prefix = take_prefix(lines);
    if (!prefix) return reject(prefix.error());
    history = std::move(*prefix);
  }
  if (!lines.rest().empty()) return reject("it has extra text after its second checkpoint");
  return Evidence{std::move(histories)};
}

}  // namespace

bool Evidence::has_heading(std::string_view text) { return Lines(text).take() == evidence_heading; }

OrError<Evidence> Evidence::parse(std::string_view text) {
  Lines lines(text);
  if (lines.take() != evidence_heading) return reject("its first line is not {}", evidence_heading);
  const std::optional<std::string_view> kind = lines.take_field("of");
  if (lines.take() == "") {
    if (kind == "two checkpoints") return take_two_histories(lines);
    if (kind == "an entry")
      return Proof::parse(lines.rest()).map([](const Proof& proof) { return Evidence{proof}; });
    if (kind == "a seal")
      return Seal::parse(lines.rest()).map([](const Seal& seal) { return Evidence{seal}; });
  }
  return reject("it is not of a kind that this program knows");
}

std::string Evidence::text() const {
  if (const auto* proof = std::get_if<Proof>(&content))
    return fmt::format("{}\nof an entry\n\n{}", evidence_heading, proof->text());
  if (const auto* seal = std::get_if<Seal>(&content))
    return fmt::format("{}\nof a seal\n\n{}", evidence_heading, seal->text());
  const auto& [earlier, later] = std::get<TwoHistories>(content);
  return fmt::format("{}\nof two checkpoints\n\n{}\n{}", evidence_heading, text_of(earlier), text_of(later));
}

std::string Evidence::file_name() const {
  const auto name = [](std::string_view kind, std::string_view checkpoint, std::string_view subject) {
    const std::string_view origin = Lines(checkpoint).take().value_or("");
    return fmt::format("{}-{:.12}.evidence", kind, contract::sha256({origin, subject}).hex());
  };
  if (const auto* proof = std::get_if<Proof>(&content))
    return name(fmt::format("entry-{}", proof->index), proof->checkpoint, proof->extra.value_or(""));
  if (const auto* seal = std::get_if<Seal>(&content))
    return name(fmt::format("seal-{}", seal->head.size), seal->checkpoint_note.text, seal->state_note.text);
  const auto& [earlier, later] = std::get<TwoHistories>(content);
  return name(earlier.head.size == later.head.size ? "fork" : "checkpoints", earlier.checkpoint,
              earlier.checkpoint);
}

Evidence fork_evidence(const Checkpoint& earlier, const Checkpoint& later, TileTree& longer) {
  const std::uint64_t size = std::min(earlier.size, later.size);
  if (size == 0) return two_checkpoints(earlier, later);
  const auto side = [&](const Checkpoint& checkpoint) {
    return checkpoint.size == size ? Prefix::whole(checkpoint) : Prefix::of(longer, checkpoint.note, size);
  };
  return {TwoHistories{side(earlier), side(later)}};
}

}  // namespace ledger

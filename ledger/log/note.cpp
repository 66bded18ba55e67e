#include "ledger/log/note.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "ledger/base/text.hpp"
#include "ledger/log/merkle.hpp"

namespace ledger {
namespace {

constexpr std::string_view em_dash = "\xe2\x80\x94";
constexpr std::size_t time_bytes = 8;

std::optional<SignatureLine> parse_signature(std::string_view line) {
  const std::vector<std::string_view> words = split(line, ' ');
  if (words.size() != 3 || words[0] != em_dash || !contract::is_key_name(words[1])) return std::nullopt;
  const auto bytes = from_base64(words[2]);
  if (!bytes || bytes->size() <= KeyId::size) return std::nullopt;
  return SignatureLine{std::string(words[1]), *KeyId::from_raw(bytes->substr(0, KeyId::size)),
                       bytes->substr(KeyId::size)};
}

std::string cosigned_message(std::string_view text, std::uint64_t time) {
  return fmt::format("cosignature/v1\ntime {}\n{}", time, text);
}

std::optional<std::uint64_t> time_if_valid(std::string_view payload, std::string_view text,
                                           const PublicKey& key) {
  if (payload.size() != time_bytes + Signature::size) return std::nullopt;
  std::uint64_t time = 0;
  for (const char byte : payload.substr(0, time_bytes)) time = time << 8 | static_cast<std::uint8_t>(byte);
  const bool valid =
      time <= std::uint64_t{std::numeric_limits<std::int64_t>::max()} &&
      signature_is_valid(key, cosigned_message(text, time), *Signature::from_raw(payload.substr(time_bytes)));
  return valid ? std::optional(time) : std::nullopt;
}

}  // namespace

OrError<std::vector<SignatureLine>> SignatureLine::parse_all(std::string_view text) {
  std::vector<SignatureLine> all;
  for (Lines lines(text); !lines.rest().empty();) {
    auto signature = parse_signature(lines.take().value_or(""));
    if (!signature) return reject("a signature line is malformed");
    if (all.size() == limits::note_signatures) return reject("it has too many signatures");
    all.push_back(std::move(*signature));
  }
  return all;
}

OrError<Note> Note::parse(std::string_view bytes) {
  if (bytes.size() > limits::note_bytes) return reject("it is too long");
  if (std::ranges::any_of(bytes, [](char c) { return static_cast<std::uint8_t>(c) < ' ' && c != '\n'; }))
    return reject("it holds a control character");
  const std::size_t gap = bytes.rfind("\n\n");
  if (gap == std::string_view::npos) return reject("it is not a signed note");
  auto signatures = SignatureLine::parse_all(bytes.substr(gap + 2));
  if (!signatures) return reject(signatures.error());
  return Note{std::string(bytes.substr(0, gap + 1)), std::move(*signatures)};
}

std::string Note::bytes() const {
  std::string all = text + '\n';
  for (const SignatureLine& line : signatures)
    all +=
        fmt::format("{} {} {}\n", em_dash, line.name, to_base64(std::string(line.id.raw()) + line.payload));
  return all;
}

OrError<void> Note::check(const VerifierKey& key) const {
  bool signed_by_key = false;
  for (const SignatureLine& line : signatures) {
    if (!line.is_of(key)) continue;
    const auto signature = Signature::from_raw(line.payload);
    if (!signature || !signature_is_valid(key.public_key, text, *signature))
      return reject("its signature is not valid");
    signed_by_key = true;
  }
  if (!signed_by_key) return reject("it is not signed by " + key.text());
  return {};
}

OrError<std::optional<Cosignature>> Note::cosignature_of(const CosignerKey& key) const {
  std::optional<Cosignature> latest;
  for (const SignatureLine& line : signatures) {
    if (!line.is_of(key)) continue;
    const std::optional<std::uint64_t> time = time_if_valid(line.payload, text, key.public_key);
    if (!time) return reject("the cosignature of {} is not valid", key.name);
    if (!latest || *time > latest->time) latest = {line, *time};
  }
  return latest;
}

void Note::cosign(const std::string& name, const SigningKey& key, std::uint64_t time) {
  std::string payload;
  for (std::size_t i = time_bytes; i-- > 0;) payload.push_back(static_cast<char>(time >> 8 * i));
  payload += key.sign(cosigned_message(text, time)).raw();
  put({name, CosignerKey{name, key.public_key()}.id(), std::move(payload)});
}

}  // namespace ledger

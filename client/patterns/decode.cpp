
#include <algorithm>
#include <array>

#include "client/api/gzip.hpp"
#include "client/patterns/read.hpp"
#include "client/patterns/scanning.hpp"
#include "ledger/base/errors.hpp"

namespace client::patterns {
namespace {

using ledger::BadInput;

std::string unpacked(std::string_view packed) {
  const std::size_t limit = std::clamp(32 * packed.size(), std::size_t{32} << 20, max_file_bytes);
  if (std::optional<std::string> bytes = gunzip(packed, limit)) return std::move(*bytes);
  throw BadInput("the gzip data unpacks to more than the limit of {} MiB", limit >> 20);
}

struct Replacement {
  std::string_view from;
  std::string_view to;
};

/// No replacement makes the text longer. Where two have the same prefix, the longer comes first.
constexpr auto replacements = std::to_array<Replacement>({
    {"\r\r\n", "\n"},
    {"\r\n", "\n"},
    {"\r", "\n"},
    {"\u0085", "\n"},  // Next line.
    {"\u2028", "\n"},  // Line separator.
    {"\u00a0", " "},   // No-break space.
    {"\u202f", " "},   // Narrow no-break space.
    {"\u2212", "-"},   // Minus sign.
    {"\u2019", "'"},   // Apostrophe.
    {"\u2026", "..."},
    {"\u200b", ""},  // Zero-width space.
    {"\u00ad", ""},  // Soft hyphen.
    {"\x1a", ""},    // DOS's end of file.
});

void simplify_characters(std::string& text) {
  std::size_t kept = 0;
  for (std::string_view rest = text; !rest.empty();) {
    Replacement change{rest.substr(0, 1), rest.substr(0, 1)};
    if (rest.front() < ' ' || rest.front() > '~') {
      const auto match =
          std::ranges::find_if(replacements, [&](auto& one) { return rest.starts_with(one.from); });
      if (match != replacements.end()) change = *match;
    }
    for (const char c : change.to) text[kept++] = c;
    rest.remove_prefix(change.from.size());
  }
  text.resize(kept);
}

/// Removes the `>` that quotes a line, and the caption of a forum's code box.
void strip_line_prefixes(std::string& text) {
  for (FileLine line(text); !line.done(); line.advance()) {
    std::string_view rest = line.text();
    const auto begin = static_cast<std::size_t>(rest.data() - text.data());
    take_while(rest, "> ");
    if (take_prefix(rest, "code:")) {
      take_while(rest, blanks);
      take_prefix(rest, "select all");
    }
    blank_out(text, begin, static_cast<std::size_t>(rest.data() - text.data()));
  }
}

/// Finds a marker, but ignores one in a comment or after a pattern's closing `!`.
std::size_t find_marker(std::string_view text, std::string_view marker) {
  const std::size_t at = text.find(marker);
  if (at == npos) return npos;
  for (FileLine line(text.substr(0, at + 1)); !line.done(); line.advance()) {
    const bool is_comment = line.text().starts_with('#') || line.text().starts_with('!');
    if (is_comment && line.onward().size() == line.untrimmed().size()) return npos;
    if (!is_comment && line.text().ends_with('!') && has_any_of(line.text(), "$")) return npos;
  }
  return at;
}

/// Keeps only what is inside the first code block, if there is one.
void keep_code_block(std::string& text) {
  struct Block {
    std::string_view opening;
    std::string_view closing;
  };
  for (const auto [opening, closing] : {Block{"[code", "[/code]"}, Block{"[CODE", "[/CODE]"},
                                        Block{"<pre", "</pre>"}, Block{"```", "```"}, Block{"~~~", "~~~"}}) {
    const std::size_t at = find_marker(text, opening);
    if (at == npos) continue;
    const std::size_t end = std::min(text.find(closing, at + opening.size()), text.size());
    // A tag runs to its bracket. A fence runs to the end of its line, unless the pattern starts there.
    std::size_t begin = std::min(text.find(opening == closing ? '\n' : closing.back(), at), end);
    const std::string_view label = std::string_view(text).substr(at, begin - at);
    if (begin == end || (opening == closing && has_any_of(label, "=$!#"))) begin = at + opening.size() - 1;
    blank_out(text, end, npos);
    blank_out(text, 0, begin + 1);
    return;
  }
}

}  // namespace

std::string decode(std::string bytes) {
  auto text = ledger::decode_text(is_gzip(bytes) ? unpacked(bytes) : std::move(bytes));
  if (!text) throw BadInput(text.error());
  simplify_characters(*text);
  strip_line_prefixes(*text);
  keep_code_block(*text);
  return std::move(*text);
}

}  // namespace client::patterns

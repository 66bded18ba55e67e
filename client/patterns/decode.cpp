#include "client/api/gzip.hpp"
#include "client/patterns/read.hpp"
#include "client/patterns/readers.hpp"

namespace client::patterns {
namespace {

std::string unpacked(std::string_view packed) {
  const std::size_t limit = std::clamp(32 * packed.size(), std::size_t{32} << 20, max_file_bytes);
  if (std::optional<std::string> bytes = gunzip(packed, limit)) return std::move(*bytes);
  throw ledger::BadInput("the gzip data unpacks to more than the limit of {} MiB", limit >> 20);
}

}  // namespace

std::string plain_text(std::string bytes) {
  if (is_gzip(bytes)) bytes = unpacked(bytes);
  if (bytes.find('\0') != npos) refuse_other_formats(bytes);
  auto decoded = ledger::decode_text(std::move(bytes));
  if (!decoded) throw ledger::BadInput(decoded.error());
  std::string text =
      R"(\r\r\n|\r\n?|[\x85\x{2028}\x{2029}])"_re.replace(ledger::to_utf8(std::move(*decoded)), "\n");
  if (R"([^\t\n -~])"_re.test(text)) {
    text = R"([^ \P{Zs}]|[\v\f])"_re.replace(std::move(text), " ");
    text = R"([\x{200b}\xad\x{fe0f}\x1a])"_re.replace(std::move(text));
    text = "…"_re.replace("’"_re.replace("−"_re.replace(std::move(text), "-"), "'"), "...");
  }
  return R"((?im)^[ \t>]*code:[ \t]*(?:select all)?|^[ \t]*>(?: *>)*)"_re.replace(std::move(text));
}

/// A block that is empty, in a comment, or after a pattern's closing `!`, does not count.
FileLine code_in(const FileLine& text) {
  std::string_view code = text.onward();
  const Match tag =
      R"((?i)\[code[^\]\n]{0,40}\]|<pre[^>\n]{0,200}>|(?:```|~~~)(?:[^\n=$!#`]*\n)?)"_re.take(code);
  if (!tag) return text;
  const std::string_view above(text.onward().begin(), tag[0].begin());
  if (R"((?m)^[ \t]*[#!].*\z|^[^#!\n$]*\$[^!\n]*! *\n)"_re.test(above)) return text;
  if (const Match end = R"((?i)\[/code\]|</pre>|```|~~~)"_re.find(code))
    code = {code.begin(), end[0].begin()};
  if (made_of(code, blanks)) return text;
  return FileLine(code, text.number() + std::count(above.begin(), code.begin(), '\n'));
}

std::string decode(std::string bytes) {
  const std::string text = plain_text(std::move(bytes));
  const FileLine code = code_in(FileLine(text));
  return std::string(code.number() - 1, '\n').append(code.onward());
}

}  // namespace client::patterns

// A file may hold several patterns. Only one is read, so the user is told of the others.

#include "client/patterns/readers.hpp"

namespace client::patterns {
namespace {

bool is_header(std::string_view line) { return R"((?i)^(x\s*=\s*\d|#life\s*1|#mcell|\[m2\]))"_re.test(line); }

/// A line of RLE, an apgcode, JSON, a drawing or numbers.
bool has_cells(std::string_view line) {
  return R"([\dbo]\$[\dbo$]{1,99}!|^([\dbo.A$]{2,}!|[\dbo.A]+\$[\dbo.A$]+$|x[spq]\d+_|\{\s*"|([01]{3,}|OO+)$|)"
         R"([.Oo*X#]*(\.[Oo*X#]|[Oo*X]\.)[.Oo*X#]*$|\[*\d+[\s,;]+\d[\d\s,;[\]]*$))"_re.test(line);
}

}  // namespace

FileLine up_to_next_header(const FileLine& start) {
  FileLine line = start;
  while (!line.done() &&
         (!"(?i)^([^#!]|#L )"_re.test(line.text()) || is_header(line.text()) || is_rle_header(line.text())))
    line.advance();
  while (!line.done() && !is_header(line.text()) && !line.text().starts_with("#N ")) line.advance();
  return start.up_to(line);
}

void warn_of_others(FileLine text, std::size_t first, std::size_t last, Pattern& pattern) {
  for (; !text.done(); text.advance()) {
    if (text.number() >= first && text.number() < last) continue;
    std::string_view unread = text.untrimmed();
    if (text.number() == last) R"(^[^!]*(?:!\[[^/].*|!?))"_re.take(unread);
    const std::string bare =
        R"((?i)\[/?code\]|</?pre>|`|^\s*(#[^.#LM]|!).*)"_re.replace(std::string(unread.substr(0, 200)));
    if (!is_header(trim(bare)) && !has_cells(trim(bare))) continue;
    const char* const what =
        text.number() < first ? "another pattern comes first" : "a second pattern follows";
    return pattern.warn("{}, on line {}, and was not read", what, text.number());
  }
}

}  // namespace client::patterns

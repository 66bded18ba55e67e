// Finds where a file's pattern starts, and in what format.

#include <set>

#include "client/patterns/readers.hpp"
#include "client/patterns/table.hpp"

namespace client::patterns {
namespace {

/// Lines above a pattern that are neither blank nor comments.
constexpr std::size_t most_titles = 1000;

bool has_content(std::string_view line) { return !line.empty() && !is_comment(line); }
bool is_hash_row(std::string_view line) { return R"(^[-#.·_░□○,;|[\](){}"'\s]*$)"_re.test(line); }

bool looks_like_rle(std::string_view line) {
  return R"(^([^\s!$]*\$[^\s!]*|[\dbo.A\s]*\$[\dbo.A$\s]*)(!|$)|^\d*[bo][\dbo]*!)"_re.test(line) ||
         R"(^[\dbo]*(o[\db]|[\db]o)[\dbo]*$)"_re.test(line);
}

/// A line of `#` and dead marks is a row, unless rows of O stand above it, or it may be a comment above other
/// marks.
bool is_drawn_with_hash(FileLine line) {
  for (; !line.done() && (line.text().find('#') == npos || !is_hash_row(line.text())); line.advance()) {
    if (R"(^[.O*]*[O*][.O*]*$)"_re.test(line.text())) return false;
  }
  if (line.done() || line.text().starts_with('.')) return !line.done();
  while (!line.done() && (!has_content(line.text()) || is_hash_row(line.text()))) line.advance();
  return line.done();
}

/// Anything may come before a header, since it leaves no doubt where the pattern starts.
std::optional<Opening> find_header(FileLine line) {
  for (std::size_t others = 0; !line.done() && others < most_titles; line.advance()) {
    const std::string_view text = line.text();
    if (is_rle_header(text)) return Opening{read_rle, line};
    if (R"((?i)^\[m2\])"_re.test(text)) return Opening{read_macrocell, line};
    if ("(?i)^#mc(ell|life)"_re.test(text)) return Opening{read_mcell, line};
    if (const Match version = R"((?i)^#life\s*1\.0([56]))"_re.find(text))
      return Opening{version[1] == "5" ? read_life_105 : read_life_106, line, is_drawn_with_hash(line)};
    if (has_content(text) && has_any_of(text, "$!") && looks_like_rle(text)) break;
    others += has_content(text) ? 1 : 0;
  }
  return std::nullopt;
}

/// Whether a line is words, in which brackets hold no list, as in `Glider (period 4) :)`.
bool is_prose(std::string_view line) {
  return R"re(^([^[\](){}]|[:;]-?\)|[[(][^\d,[\](){}]*(\d+[^\d,[\](){}]*)?[\])])*$)re"_re.test(line) &&
         !looks_like_values(line);
}

/// Finds the likes of `dtype: int64`, and pandas' `[3 rows x 3 columns]`. Without a note, gives the end.
FileLine note_below(FileLine line, bool hash_is_alive) {
  std::optional<FileLine> note;
  for (std::size_t above = 0; !line.done(); line.advance()) {
    const std::string_view text = line.text();
    if (text.empty() || is_comment(text, hash_is_alive)) continue;
    const bool stands_apart = line.number() > above + 1 && !has_any_of(text, ",;\t");
    const bool is_words = above > 0 && R"(^["(*/ ]*\pL)"_re.test(text) && is_prose(text);
    const bool is_note = text.ends_with(" columns]") || (is_words && (has_any_of(text, ":") || stands_apart));
    note = is_note ? note.value_or(line) : std::optional<FileLine>();
    above = line.number();
  }
  return note.value_or(line);
}

/// The format that the first of these lines could start.
FormatReader* apparent_format(std::span<const FileLine> content) {
  const std::string_view text = content[0].text();
  const std::string_view below = content.size() > 1 ? content[1].text() : "";
  if (match_apgcode(text)) {
    // A link above another pattern is its title.
    const bool may_be_title = has_any_of(text, "/") && !below.empty() && !match_apgcode(below);
    return may_be_title && apparent_format(content.subspan(1)) != nullptr ? nullptr : read_apgcode;
  }
  if (starts_drawing(text, below)) {
    // Spreadsheets copy single marks between tabs. Above numbers, an x is a column's name.
    const auto has_tab = [](const FileLine& line) { return has_any_of(line.untrimmed(), "\t"); };
    const auto is_tabbed = [](const FileLine& line) {
      return R"(^[^.\s](\t+[^.\s])*$)"_re.test(line.text());
    };
    if (std::ranges::all_of(content, is_tabbed) && std::ranges::any_of(content, has_tab)) return read_table;
    const bool heads_numbers =
        R"(^[^.]*\d)"_re.test(below) && looks_like_values(below) && !R"([.\d])"_re.test(text);
    return heads_numbers ? read_table : read_plaintext;
  }
  if (looks_like_rle(text)) return read_rle;
  if (R"(^(\.[^,;|]*|#[-#._]*.[-#._]*)$)"_re.test(text.substr(0, 1000))) return read_plaintext;
  return looks_like_values(text) && !made_of(text, "=*+~-") ? read_table : nullptr;
}

/// A title has two different letters that are not cells. Anything else may be a row with a mistake in it.
bool is_title(std::string_view text) {
  std::set<std::string_view> letters;
  for (Match letter; letters.size() < 2 && (letter = R"([^boxBOX\PL])"_re.take(text));)
    letters.insert(letter[0]);
  return letters.size() == 2;
}

/// RLE is wrapped at long lines, so a short first line may be a title, or a whole pattern above another.
void refuse_short_rle(const FileLine& line, std::string_view below) {
  if (line.text().size() >= 20 && has_any_of(line.onward(), "$!")) return;
  if (!has_any_of(line.text(), "$!") && "^[^$!]"_re.test(below))
    doubt(line, {{}, line.number()}, "{} may be a title, or a row of RLE that needs a $ at its end",
          excerpt(line.text()));
  if ("^[^!]*[^!$]$"_re.test(line.text()) && R"(^[\dbo][\dbo$]*(!|$))"_re.test(below) &&
      below.begin() < up_to_next_header(line).onward().end())
    doubt(line, {{}, line.number()}, "a second pattern may follow this line. If none does, join the lines");
}

/// Fails at a first line that may be a title or cells. A drawing below `#P` is Life 1.05.
Opening open_cells(const Opening& found, std::string_view below, FileLine above) {
  const auto& [read, line, hash_is_alive, has_note] = found;
  if (read == read_rle) refuse_short_rle(line, below);
  for (; above.number() < line.number(); above.advance()) {
    if (read == read_plaintext && R"(^#P(\s|$))"_re.test(above.text()))
      return {read_life_105, above, hash_is_alive};
    if (above.number() + 1 < line.number() || line.text().size() == below.size()) continue;
    const bool is_underline = R"(^(\*+|#+|_+)$)"_re.test(line.text()) && !is_comment(above.text()) &&
                              count_characters(above.text()) == line.text().size();
    if (is_underline || (made_of(line.text(), "#") && above.text().starts_with('#')))
      doubt(line, {{}, line.number()}, "{} may be part of a title or a comment, or a row of cells",
            excerpt(line.text()));
  }
  return found;
}

}  // namespace

Opening find_opening(const FileLine& file) {
  if (const auto header = find_header(file)) return *header;
  const bool hash_is_alive = is_drawn_with_hash(file);
  std::vector<FileLine> content;
  std::optional<FileLine> top;
  FileLine end = file;
  for (; !end.done() && content.size() < most_titles; end.advance()) {
    if (made_of(end.untrimmed(), " ") || is_comment(end.text(), hash_is_alive)) continue;
    top = top.value_or(end);
    if (!end.text().empty()) content.push_back(end);
  }
  if (content.empty()) end.fail("there is no pattern: the file is empty, or holds only comments");

  const FileLine note = note_below(file, hash_is_alive);
  const Opening table{read_table, top->up_to(note), hash_is_alive, !note.done()};
  const bool has_array = is_array(table.line);
  const FileLine* stray = nullptr;
  for (std::size_t n = 0; n < content.size(); ++n) {
    const std::string_view text = content[n].text();
    const bool is_underline = n > 0 && made_of(text, "-=") && text.size() == content[n - 1].text().size();
    if (made_of(text, ",; \t") || is_underline) continue;
    if (has_array && R"(^[^!]*[[({])"_re.test(text) && !is_prose(text))
      return {read_array, content[n].up_to(note), false, table.has_note};
    FormatReader* const read = apparent_format(std::span(content).subspan(n));
    if (read == read_table && has_array) continue;
    if (read == read_table) return table;
    if (read == nullptr && stray == nullptr && !is_title(text)) stray = &content[n];
    if (read == nullptr) continue;
    if (stray != nullptr && (read == read_plaintext || is_digit(stray->text()[0]))) break;
    return open_cells({read, content[n], hash_is_alive}, n + 1 < content.size() ? content[n + 1].text() : "",
                      file);
  }
  const auto has_fields = [](const FileLine& line) { return has_any_of(line.untrimmed(), ",;\t"); };
  if (stray == nullptr && std::ranges::any_of(content, has_fields)) return table;
  const FileLine& culprit = stray != nullptr ? *stray : content[0];
  const std::size_t skip = stray != nullptr && stray != &content.back() ? stray->number() : 0;
  doubt(culprit, {{}, skip}, "{} is not a pattern in any format that is known here", excerpt(culprit.text()));
}

bool starts_drawing(std::string_view line, std::string_view below) {
  if (R"(^[-.·_░□○\sOo*Xx#]*$)"_re.test(line)) return true;
  const std::string both = fmt::format("{}\n{}", line, below);
  const std::string_view mark = R"([^-.·_░□○\s])"_re.find(both)[0];
  if (!are_marks(mark) || !Regex(fmt::format(R"(^(?:[-.·_░□○\s]|\Q{}\E)*$)", mark)).test(both)) return false;
  // Letters are words unless they stand among dead marks, and digits are numbers unless they stand among
  // dots.
  if (!is_digit(mark[0])) return !R"(\pL)"_re.test(mark) || "[-.·_░□○]"_re.test(both);
  const bool is_row = has_any_of(line, ".") || (R"(^\d{3,}$)"_re.test(line) && line.size() == below.size());
  return is_row && R"((^|[.\n])\.)"_re.test(both);
}

bool is_comment(std::string_view line, bool hash_is_alive) {
  if (!starts_with_any(line, "#!") || is_spreadsheet_error(line)) return false;
  // A row with one wrong mark in it is still a row.
  return !hash_is_alive || (!is_hash_row(line) && !R"(^#[-#._]*[^-#._\s][-#._]+$)"_re.test(line));
}

}  // namespace client::patterns

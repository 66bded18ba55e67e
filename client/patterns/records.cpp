// Splits CSV, columns set in blanks or a Markdown table into rows and fields.

#include "client/patterns/table.hpp"

namespace client::patterns {
namespace {

/// Removes and returns a field. Quotes count only if they are around all of it.
std::string_view take_field(std::string_view& text, std::string_view ends) {
  std::size_t length = 0;
  while (length < text.size() && ends.find(text[length]) == npos) ++length;
  if (text.substr(0, length).find('"') == npos) return take(text, length);
  std::string_view quoted = R"(^ *"[^"]*(?:""[^"]*)*" *)"_re.find(text)[0];
  if (ends[0] == ' ') quoted = trim(quoted);
  const bool is_whole = !quoted.empty() && made_of(text.substr(quoted.size(), 1), ends);
  return take(text, is_whole ? quoted.size() : length);
}

/// Chooses the separator that leaves the most digits and marks in fields that are values, and counts them.
std::pair<char, std::int64_t> find_separator(const std::string& sample) {
  std::pair<char, std::int64_t> best{' ', -1};
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    if (separator != ' ' && sample.find(separator) == npos) continue;
    FieldPool pool;
    std::int64_t score = 0;
    bool has_groups = false;
    for (const Row& row : split_records(FileLine(sample), separator, pool).rows) {
      for (const Field& field : row.fields) {
        if (field.is_drawn() || field.is_number())
          score += std::ranges::count_if(field.text,
                                         [](char c) { return c != ' ' && c != ',' && (c & 0xc0) != 0x80; });
        has_groups = has_groups || (field.grouped && row.fields.size() > 1);
      }
    }
    // In `6, 2,048` only the comma before a blank separates fields.
    if (score + (best.first == ',' && has_groups ? 1 : 0) > best.second) best = {separator, score};
  }
  return best;
}

}  // namespace

std::string_view without_remark(std::string_view line) {
  const std::size_t at = std::min(line.find(" # "), line.find(" //"));
  return at != npos && R"(^[^"]*[a-zA-Z][^"]*$)"_re.test(line.substr(at)) ? line.substr(0, at) : line;
}

bool looks_like_values(std::string_view line) {
  int values = 0;
  int words = 0;
  line = without_remark(line.substr(0, 1000));
  for (std::string_view word; !(word = take_word(line, ",;|[](){}\"' \t")).empty();)
    ++(Field(word.substr(0, word.size() - (word.ends_with(':') ? 1 : 0))).is_word() ? words : values);
  return values > 0 && (words == 0 || values >= std::max(words, 2));
}

Table split_records(const FileLine& start, char separator, FieldPool& pool) {
  const bool in_blanks = separator == ' ';
  // Among commas or blanks, a semicolon ends a row, as in MATLAB.
  const std::string ends = in_blanks ? " \t;\n" : separator == ',' ? ",;\n" : std::string{separator, '\n'};
  Table table{.separator = separator};
  std::size_t number = start.number();
  for (std::string_view text = start.onward(); !text.empty();) {
    const std::string_view record = text;
    Row row{FileLine("", number)};
    for (bool is_last = false; !is_last;) {
      std::string_view written = take_field(text, ends);
      const char end = text.empty() ? '\n' : text[0];
      is_last = end == '\n' || (end == ';' && separator != ';');
      if (written.size() > 2) number += std::ranges::count(written, '\n');
      if (is_last) row.line = FileLine({record.begin(), text.begin()}, row.line.number());
      if (is_last) row.last = end == '\n' ? number++ : number;
      if (in_blanks && (written.ends_with(',') || written.ends_with(':'))) written.remove_suffix(1);
      const bool is_kept = !in_blanks && (!is_last || !row.fields.empty());
      if (is_kept || !made_of(written, blanks)) row.fields.emplace_back(pool.make(written));
      if (row.fields.size() > most_fields) refuse_as_too_large(row.line);
      take(text, 1);
    }
    row.fields.shrink_to_fit();
    if (!row.fields.empty()) table.add(std::move(row));
  }
  return table;
}

void read_table(FileLine start, Reading& reading) {
  std::string bare;
  std::size_t first_values = npos;
  for (FileLine line = start; !line.done(); line.advance(), bare += '\n') {
    const std::string_view text = line.text();
    const bool is_ruled = R"(^[|+][|+\-=: ]*$)"_re.test(text) && text.find("--") != npos;
    if (is_comment(text, reading.hash_is_alive) || is_ruled) continue;
    const bool is_barred = text.size() > 1 && text.starts_with('|') && text.ends_with('|');
    const std::string_view row =
        without_remark(is_barred ? text.substr(1, text.size() - 2) : line.untrimmed());
    if (first_values == npos && looks_like_values(row)) first_values = bare.size();
    bare += row;
  }
  std::string sample = bare.substr(first_values == npos ? 0 : first_values, most_fields - 1);
  // A spreadsheet puts whole rows in quotes if they were pasted into one column.
  if (find_separator(sample).second == 0) {
    for (std::string* text : {&sample, &bare})
      *text = R"re((?m)^"(.*)"$)re"_re.replace(std::move(*text), R"(\1)");
  }
  FieldPool pool;
  interpret(split_records(FileLine(bare, start.number()), find_separator(sample).first, pool), start,
            reading);
}

}  // namespace client::patterns

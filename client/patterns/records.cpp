#include "client/patterns/records.hpp"

#include <csv.h>

#include <algorithm>

#include "client/patterns/canvas.hpp"
#include "client/patterns/readers.hpp"

namespace client::patterns {
namespace {

constexpr std::size_t piece_bytes = 65536;

/// libcsv, fed one record at a time so that each knows its line.
class CsvSplitter {
 public:
  explicit CsvSplitter(const Dialect& dialect) : dialect_(dialect) {
    csv_init(&parser_, CSV_EMPTY_IS_NULL);
    csv_set_delim(&parser_, static_cast<unsigned char>(dialect.separator));
    if (!dialect.heeds_quotes) csv_set_quote(&parser_, 0);
    csv_set_term_func(&parser_, [](unsigned char c) { return static_cast<int>(c == end_of_row); });
    csv_set_space_func(&parser_,
                       [](unsigned char c) { return static_cast<int>(is_blank(static_cast<char>(c))); });
  }
  CsvSplitter(const CsvSplitter&) = delete;
  CsvSplitter& operator=(const CsvSplitter&) = delete;
  ~CsvSplitter() { csv_free(&parser_); }

  /// Adds to the record. False if the text ends inside quotes, so that more must follow.
  bool split(std::string_view text, Record& record) {
    fields_ = &record.fields;
    is_whole_ = false;
    for (std::size_t at = 0; at < text.size(); at += piece_bytes) {
      std::string piece(text.substr(at, piece_bytes));
      if (dialect_.separator == ' ') std::ranges::replace_if(piece, is_blank, ' ');
      feed(piece);
      if (fields_->size() > most_fields) refuse_as_too_large(record.line);
    }
    feed({&end_of_row, 1});
    return is_whole_;
  }

 private:
  void feed(std::string_view text) {
    const auto on_field = [](void* bytes, std::size_t size, void* self) {
      static_cast<CsvSplitter*>(self)->add({static_cast<const char*>(bytes), size});
    };
    const auto on_end = [](int, void* self) { static_cast<CsvSplitter*>(self)->is_whole_ = true; };
    if (csv_parse(&parser_, text.data(), text.size(), on_field, on_end, this) != text.size())
      throw std::bad_alloc();
  }

  /// An empty field that had no quotes has no data.
  void add(std::string_view text) {
    const bool in_blanks = dialect_.separator == ' ';
    if (in_blanks && (text.data() == nullptr || text == "," || text == "\"")) return;
    if (text.size() != 1 || !is_digit(text[0])) {
      const std::string_view wrapping = in_blanks ? "\"',: " : "\"' \t\n\x1e";
      take_while(text, wrapping);
      text = text.substr(0, text.find_last_not_of(wrapping) + 1);
    }
    fields_->emplace_back(text);
  }

  Dialect dialect_;
  csv_parser parser_{};
  std::vector<Field>* fields_ = nullptr;
  bool is_whole_ = false;
};

/// A comment, or a line that Markdown or a database draws across a table.
bool is_no_record(std::string_view line, const Dialect& dialect) {
  return is_comment(line, dialect.hash_is_alive) ||
         (starts_with_any(line, "|+") && made_of(line, "|+-=: ") && line.find("--") != npos);
}

std::string_view without_outer_bars(std::string_view text) {
  text = trim(text);
  return text.size() > 2 && text.starts_with('|') && text.ends_with('|') ? text.substr(1, text.size() - 2)
                                                                         : text;
}

/// Leaves off the likes of `dtype: int64` and `[3 rows x 3 columns]`.
std::string_view without_notes_below(std::string_view text) {
  while (true) {
    const std::size_t end = text.find_last_not_of(" \n") + 1;
    const std::size_t line_end = text.substr(0, end).rfind('\n');
    if (line_end == npos) return text;
    const std::string_view above = text.substr(0, line_end);
    std::string_view last = text.substr(line_end + 1, end - line_end - 1);
    const bool stands_apart = trim(above.substr(above.rfind('\n') + 1)).empty() && !has_any_of(last, ",;\t");
    const bool is_note = (has_any_of(last, ":") || stands_apart) && !looks_like_values(last);
    const bool is_size = last.ends_with(" columns]");
    if (!is_size && (!is_note || !Field(take_word(last, number_separators)).is(Field::Kind::word)))
      return text;
    text = above;
  }
}

struct Fit {
  /// Of the digits and marks, how many fall into fields that are values.
  std::size_t score = 0;
  bool has_thousands_among_others = false;
};

Fit fit_of(std::string_view sample, const Dialect& dialect) {
  Fit fit;
  split_records(FileLine(sample), dialect, [&](const Record& record) {
    for (const Field& field : record.fields) {
      if (field.is_drawn()) fit.score += field.text.size();
      if (!field.is(Field::Kind::number)) continue;
      fit.score += static_cast<std::size_t>(std::ranges::count_if(field.text, is_digit));
      fit.has_thousands_among_others |= record.fields.size() > 1 && to_whole(field.text)->grouped;
    }
    return true;
  });
  return fit;
}

/// Chooses the separator that yields the most values. In a tie, it prefers the one that is rarest inside
/// numbers.
Dialect find_dialect(FileLine line, Dialect usual) {
  const FileLine start = line;
  while (!line.done() && !looks_like_values(line.text())) line.advance();
  const std::string_view sample = (line.done() ? start : line).onward().substr(0, most_fields - 1);

  std::optional<Dialect> best;
  std::size_t best_score = 0;
  for (const bool heeds_quotes : {true, false}) {
    for (const char separator : {'\t', ';', '|', ',', ' '}) {
      if (separator != ' ' && sample.find(separator) == npos) continue;
      Dialect dialect = usual;
      dialect.separator = separator;
      dialect.heeds_quotes = heeds_quotes;
      // MATLAB's way to end a row.
      if (usual.enders == "\n" && (separator == ',' || separator == ' ')) dialect.enders = "\n;";
      const Fit fit = fit_of(sample, dialect);
      const bool wins_tie =
          separator == ' ' && best && best->separator == ',' && fit.has_thousands_among_others;
      if (best && fit.score + (wins_tie ? 1 : 0) <= best_score) continue;
      best = dialect;
      best_score = fit.score;
    }
    // Otherwise whole rows may be in quotes.
    if (best_score > 0) break;
  }
  return *best;
}

}  // namespace

std::size_t Record::filled() const {
  return fields.size() -
         static_cast<std::size_t>(std::ranges::count(fields, Field::Kind::empty, &Field::kind));
}

void split_records(FileLine line, const Dialect& dialect, const RecordVisitor& visit) {
  CsvSplitter splitter(dialect);
  Record record{line};
  bool is_in_quotes = false;
  for (std::string_view rest = line.onward(); !rest.empty();) {
    std::string_view text = rest.substr(0, std::min(rest.find_first_of(dialect.enders), rest.size()));
    rest.remove_prefix(std::min(text.size() + 1, rest.size()));
    if (!is_in_quotes) {
      if (made_of(text, dialect.separator == '\t' ? " " : blanks)) continue;
      line.advance_to(made_of(text, blanks) ? text.data() : trim(text).data());
      if (dialect.has_comments && is_no_record(line.text(), dialect)) continue;
      text = without_remark(text);
      if (dialect.separator == '|') text = without_outer_bars(text);
      record.line = line;
      record.fields.clear();
    }
    is_in_quotes = !splitter.split(text, record);
    if (!is_in_quotes && !visit(record)) return;
  }
  if (!is_in_quotes) return;
  record.fields.emplace_back(record.line.text());
  record.fields.back().kind = Field::Kind::bad;
  visit(record);
}

Records::Records(const FileLine& start, bool hash_is_alive)
    : start_(without_notes_below(start.onward()), start.number()),
      has_notes_below_(start_.onward().size() < start.onward().size()),
      array_(without_brackets(start_)) {
  Dialect usual{.has_comments = !array_, .hash_is_alive = hash_is_alive};
  if (array_) {
    start_ = FileLine(*array_, start.number());
    if (array_->find(end_of_row) != npos) usual.enders = {&end_of_row, 1};
  }
  dialect_ = find_dialect(start_, usual);
}

bool looks_like_values(std::string_view line) {
  int values = 0;
  int words = 0;
  line = line.substr(0, piece_bytes);
  line = without_remark(line);
  for (std::string_view word; !(word = take_word(line, number_separators)).empty();)
    ++(Field(word.substr(0, word.find_last_not_of(':') + 1)).is(Field::Kind::word) ? words : values);
  return values > 0 && (words == 0 || (values >= 2 && values >= words));
}

}  // namespace client::patterns

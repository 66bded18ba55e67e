// Parses arrays and objects as JSON, Python, numpy, MATLAB or C writes them. A JSON parser would lose the
// line of each value, and the digits of a long one.

#include "client/patterns/brackets.hpp"

namespace client::patterns {
namespace {

struct BracketParser {
  FieldPool& pool;
  FileLine line;
  /// The open groups. The first stands for the text outside all brackets.
  std::vector<Group> open{Group{{line}}};
  /// The last value, which may yet turn out to be a key, or a name as in `Uint8Array(4) [`.
  const Field* held = nullptr;
  std::optional<std::string> key;
  std::string_view previous = " ";

  void read(std::string_view token) {
    const char sign = token.size() == 1 ? token[0] : ' ';
    if (sign == ':' || sign == '=') {
      key = held != nullptr ? std::exchange(held, nullptr)->text : "";
    } else if (starts_with_any(token, "[({")) {
      if (previous != ")" && !is_letter(previous[0])) keep();
      if (open.size() > 64) line.fail("brackets are nested more than 64 deep");
      open.push_back(start(sign));
      held = nullptr;
    } else {
      keep();
      if (starts_with_any(token, "])}")) close(sign);
      if (sign == ';') end_row();
      if (sign == ',' && previous == ",") open.back().fields.emplace_back(pool.make("", line.number()));
      if (!starts_with_any(token, "])};,")) held = &pool.make(token, line.number());
    }
    previous = token;
  }

  /// Puts the held value in its group. One before the array is part of a title or a declaration.
  void keep() {
    if (held == nullptr) return;
    const Field& field = *std::exchange(held, nullptr);
    Group& group = open.back();
    if (group.opener == 0 && !group.groups.empty() && field.text != "-")
      group.line_of(field).fail("other text follows the array");
    if (group.opener != 0 && !key) group.fields.emplace_back(field);
    if (group.opener != 0 && key) group.groups.push_back(start(0, {field}));
    key.reset();
  }

  Group start(char opener, Fields fields = {}) {
    const FileLine first = fields.empty() ? line : FileLine("", fields[0].get().line);
    return {{first, line.number(), std::move(fields)}, opener, std::exchange(key, {})};
  }

  void end_row() {
    if (open.back().opener == '{') line.fail("unexpected ';'");
    if (!open.back().fields.empty())
      open.back().groups.push_back(start(';', std::exchange(open.back().fields, {})));
  }

  void close(char closer) {
    if (!open.back().groups.empty() && open.back().groups[0].opener == ';') end_row();
    if (std::string_view("[](){}").find(std::string{open.back().opener, closer}) == npos)
      line.fail("unexpected '{}'", closer);
    Group group = std::move(open.back());
    open.pop_back();
    group.last = line.number();
    // The likes of `dtype=uint8` follow numpy's array.
    if (closer == ')' && !group.groups.empty() && !group.is_object()) {
      std::erase_if(group.groups, [](const Group& one) { return one.key; });
      std::erase_if(group.fields, std::mem_fn(&Field::is_word));
    }
    // Before the array, short brackets and those of words are part of a title or of `int board[3][3] =`.
    const bool is_label = open.size() == 1 && open[0].groups.empty() && group.groups.empty() &&
                          (group.fields.size() < 2 || std::ranges::all_of(group.fields, &Field::is_word));
    if (closer == ')' && group.fields.size() == 1 && group.groups.empty()) {
      held = &group.at(0);
      key = group.key;
    } else if (!is_label) {
      open.back().groups.push_back(std::move(group));
    }
  }
};

}  // namespace

/// A table may have brackets in its title or its remarks, but its lines of values start outside them.
bool is_array(FileLine line) {
  std::int64_t depth = 0;
  bool began = false;
  std::string_view last;
  for (; !line.done(); line.advance()) {
    if (line.text().empty() || is_comment(line.text())) continue;
    last = without_remark(line.text());
    if (depth == 0 && starts_with_any(last, "0123456789,") && !last.ends_with(':')) return false;
    began = began || starts_with_any(last, "[({") || last.find('=') != npos;
    for (const char c : last)
      depth += c == '[' || c == '(' || c == '{' ? 1 : c == ']' || c == ')' || c == '}' ? -1 : 0;
  }
  return depth > 0 ? began : R"([\])}][,; ]{0,8}$)"_re.test(last);
}

Group parse_brackets(FileLine line, FieldPool& pool) {
  const Regex& next = R"(//.*|/\*.{0,200}?\*/|"[^"\\]*(?:\\.[^"\\]*)*"|'[^']*'|[^\s[\](){},;:="]+|\S)"_re;
  BracketParser parser{pool, line};
  for (; !line.done(); line.advance()) {
    if (line.text().empty() || is_comment(line.text())) continue;
    parser.line = line;
    for (std::string_view text = without_remark(line.text()); const Match token = next.take(text);) {
      if (!token[0].starts_with("//") && !token[0].starts_with("/*")) parser.read(token[0]);
    }
  }
  if (parser.open.size() > 1) parser.line.fail("the array is cut short: a bracket is not closed");
  parser.keep();
  std::vector<Group>& found = parser.open[0].groups;
  if (found.size() > 1 && (found[1].key || !found[1].groups.empty()))
    found[1].line.fail("a second array starts here; give only one");
  if (!found.empty()) found[0].key.reset();
  return std::move(found.size() == 1 ? found[0] : parser.open[0]);
}

}  // namespace client::patterns

// Finds the board in an array or an object, and makes a table of it.

#include "client/patterns/brackets.hpp"

namespace client::patterns {
namespace {

using Groups = std::vector<Group*>;

constexpr auto board_keys = std::to_array<std::string_view>({"rows", "cells", "board", "grid", "data"});

/// The lists, or the single values, that have this key. Those nearest the top come first.
Groups named(Group& object, std::string_view key, bool are_lists = false) {
  Groups found;
  for (Group& group : object.groups) {
    if (group.key == key && !group.is_object() && (group.opener != 0) == are_lists) found.push_back(&group);
  }
  for (Group& group : object.groups)
    std::ranges::copy(named(group, key, are_lists), std::back_inserter(found));
  return found;
}

/// Lists of lists or of objects, and lists of three or more values.
void gather_lists(Group& group, Groups& lists) {
  const bool has_values = group.fields.size() > 2 && !std::ranges::all_of(group.fields, &Field::is_word);
  if (!group.is_object() && (has_values || !group.groups.empty())) return lists.push_back(&group);
  for (Group& member : group.groups) gather_lists(member, lists);
}

/// The list that holds the board, and any others under the same key.
Groups find_boards(Group& document) {
  for (const std::string_view key : board_keys) {
    if (Groups lists = named(document, key, true); !lists.empty()) return lists;
  }
  if (!document.is_object()) return {&document};
  Groups lists;
  gather_lists(document, lists);
  if (lists.empty()) document.line.fail(R"(this object has no "rows", nor a list that could be a board)");
  if (lists.size() == 1) return lists;
  lists[1]->line.fail(R"(the board may be {} or {}. Call it "rows")", excerpt(lists[0]->key.value_or("")),
                      excerpt(lists[1]->key.value_or("")));
}

/// A flat list is one row. But it is folded at the `width` beside it, and lines of cells or pairs stay lines.
std::vector<Row> rows_of_list(const Group& list, std::int64_t width) {
  const bool are_cells = std::ranges::all_of(list.fields, &Field::is_cell);
  const bool folds = width >= 2 && std::ssize(list.fields) % width == 0 && are_cells;
  std::vector<Row> rows;
  for (const Field& field : list.fields) {
    if (rows.empty() ||
        (folds ? std::ssize(rows.back().fields) == width : field.line != rows.back().at(0).line))
      rows.push_back({list.line_of(field), list.last});
    rows.back().fields.emplace_back(field);
  }
  const bool are_pairs = std::ranges::all_of(rows, [](const Row& row) { return row.fields.size() == 2; });
  if (folds || (!list.key && (are_cells || are_pairs))) return rows;
  return {{list.line_of(list.at(0)), list.last, list.fields}};
}

Table table_of(Group& board, std::int64_t width, FieldPool& pool) {
  Table table;
  std::vector<Group>& rows = board.groups;
  if (const Fields stray = board.values(); !rows.empty() && !stray.empty())
    board.line_of(stray[0]).fail("{} is between the rows", excerpt(stray[0].get().text));
  if (rows.size() == 1 && !rows[0].is_object()) {
    rows[0].key = board.key;
    return table_of(rows[0], width, pool);
  }
  for (Row& row : rows.empty() ? rows_of_list(board, width) : std::vector<Row>()) table.add(std::move(row));
  // Objects become rows under a header.
  Row header{board.line, board.last};
  if (!rows.empty() && rows[0].is_object()) {
    for (Group& member : rows[0].groups)
      header.fields.emplace_back(pool.make(member.key ? *member.key : std::string_view()));
    table.add(header);
  }
  for (Group& row : rows) {
    if (header.fields.empty() && !row.groups.empty())
      rows[1].line.fail("the array holds more than one board; give only one");
    if (!header.fields.empty()) row.fields.clear();
    for (const Field& name : header.fields) {
      const auto member = std::ranges::find(row.groups, name.text, &Group::key);
      row.fields.emplace_back(member != row.groups.end() ? member->at(0) : Row().at(0));
    }
    table.add(std::move(row));
  }
  return table;
}

}  // namespace

void read_array(FileLine start, Reading& reading) {
  FieldPool pool;
  Group document = parse_brackets(start, pool);
  const Groups boards = find_boards(document);
  const Groups widths = named(document, named(document, "width").empty() ? "cols" : "width");
  const std::int64_t width = widths.empty() || boards[0]->key == "rows" ? 0 : widths[0]->at(0).value;
  const Groups rules = named(document, "rule");
  reading.file = FileLine("");
  interpret(table_of(*boards[0], width, pool), boards[0]->line, reading);
  const bool is_guessed = reading.pattern.widest_row_line && reading.layout == Layout::unknown;
  if (is_guessed && width != 0 && width != reading.pattern.frame->height)
    doubt(boards[0]->line, {{Layout::rows}}, "this list is neither the cells nor the rows of a board {} wide",
          width);
  const std::string key = boards[0]->key.value_or("rows");
  if (is_guessed && document.groups.size() > 1 && std::ranges::count(board_keys, key) == 0)
    reading.pattern.warn(R"(the only list, {}, was taken for the board. If it is, call it "rows")",
                         excerpt(key));
  if (boards.size() > 1)
    reading.pattern.warn("a second pattern follows, on line {}, and was not read", boards[1]->line.number());
  if (!boards[0]->key.value_or("").empty())
    reading.pattern.read_as += " in JSON, under " + excerpt(*boards[0]->key);
  if (!rules.empty() && rules[0]->at(0).kind != Field::Kind::bad)
    reading.set_rule(rules[0]->line, R"(\\)"_re.replace(rules[0]->at(0).text));
}

}  // namespace client::patterns

// A macrocell file is a quadtree with shared branches, so a few lines can describe a vast pattern. Each
// node's bounding box is worked out as it is read, and no cell is drawn until the root's is known to fit.

#include "client/patterns/readers.hpp"

namespace client::patterns {
namespace {

constexpr int leaf_level = 3;
constexpr int leaf_side = 1 << leaf_level;
constexpr int max_level = 62;

struct Node {
  int level = leaf_level;  ///< The side is 2^level.
  std::uint64_t leaf = 0;  ///< Cell (x, y) is bit `8 * y + x`.
  std::array<std::size_t, 4> children{};
  std::optional<Box> box;
};

/// The corner of the child that comes at `index` in the order nw, ne, sw, se.
Point child_corner(const Node& node, Point corner, std::size_t index) {
  const std::int64_t half = std::int64_t{1} << (node.level - 1);
  return {corner.x + (index % 2 == 0 ? 0 : half), corner.y + (index < 2 ? 0 : half)};
}

Node read_leaf(const FileLine& line) {
  Node node;
  Point at;
  for (const char c : line.text()) {
    if (c == '$') {
      at = {0, at.y + 1};
      continue;
    }
    if (c != '.' && c != '*') line.fail("unexpected {} in a macrocell leaf", excerpt({&c, 1}));
    if (at.x >= leaf_side || at.y >= leaf_side) line.fail("a macrocell leaf is larger than 8x8");
    if (c == '*') {
      node.leaf |= std::uint64_t{1} << (leaf_side * at.y + at.x);
      Box::extend(node.box, {at, at}, line);
    }
    ++at.x;
  }
  return node;
}

Node read_branch(const FileLine& line, const std::vector<Node>& nodes) {
  std::string_view text = line.text();
  if (!R"(^\d+(\s+\d+){4}$)"_re.test(text))
    line.fail("a macrocell node should be five numbers: level nw ne sw se");
  const auto take_number = [&] { return static_cast<std::size_t>(to_integer(take_word(text)).value_or(-1)); };
  const std::size_t level = take_number();
  if (level <= leaf_level) line.fail("a node below level 4 is multi-state macrocell, which is not supported");
  if (level > max_level) line.fail("the pattern is too large: the limit is level {}", max_level);

  Node node{.level = static_cast<int>(level)};
  for (std::size_t i = 0; i < node.children.size(); ++i) {
    const std::size_t index = node.children[i] = take_number();
    if (index >= nodes.size()) line.fail("node {} is used before it is defined", index);
    const Node& child = nodes[index];
    if (index != 0 && child.level != node.level - 1) {
      line.fail("node {} has level {}, not {}", index, child.level, node.level - 1);
    }
    if (!child.box) continue;
    Box::extend(node.box, {child_corner(node, child.box->first, i), child_corner(node, child.box->last, i)},
                line);
  }
  return node;
}

void draw(const std::vector<Node>& nodes, const Node& node, Point corner, life::Board& cells) {
  if (!node.box) return;
  for (std::uint64_t bits = node.leaf; bits != 0; bits &= bits - 1) {
    const int bit = std::countr_zero(bits);
    cells.set({static_cast<int>(corner.x + bit % leaf_side), static_cast<int>(corner.y + bit / leaf_side)});
  }
  for (std::size_t i = 0; i < node.children.size(); ++i) {
    draw(nodes, nodes[node.children[i]], child_corner(node, corner, i), cells);
  }
}

}  // namespace

void read_macrocell(FileLine start, Reading& reading) {
  reading.pattern.read_as = "macrocell";
  std::vector<Node> nodes(1);  // Node 0 is empty space.
  FileLine line = start;
  for (line.advance(); !line.done(); line.advance()) {
    const std::string_view text = line.text();
    if (text.starts_with("#R")) reading.set_rule(line, text.substr(2));
    if (text.empty() || is_comment(text)) continue;
    nodes.push_back(is_digit(text.front()) ? read_branch(line, nodes) : read_leaf(line));
  }
  if (nodes.size() == 1) line.fail("the pattern is cut short: no nodes follow the header");

  const Node& root = nodes.back();
  if (!root.box) return;
  draw(nodes, root, {-root.box->first.x, -root.box->first.y},
       reading.pattern.cells.emplace(root.box->size()));
}

}  // namespace client::patterns

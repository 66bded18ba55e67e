#include "ledger/store/state_tree.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include "ledger/store/compact_text.hpp"

namespace ledger {

// Each side has two columns: a child's row number and hash, or 0 and a compacted record. No branch is ever
// removed.
void StateTree::create_table(Database& database) {
  database.execute(
      "CREATE TABLE branches (branch INTEGER PRIMARY KEY, bit INTEGER, zeros_branch INTEGER, zeros BLOB, "
      "ones_branch INTEGER, ones BLOB)");
}

const std::string& StateTree::nearest(const StatePath& path) {
  Side* side = &top_;
  while (!side->is_record()) {
    Branch& branch = open(*side);
    side = &branch.sides[path.bit(branch.bit)];
  }
  return side->record;
}

StateTrail StateTree::trail(const StatePath& path) {
  StateTrail trail;
  Side* side = &top_;
  while (!side->is_record()) {
    Branch& branch = open(*side);
    const std::size_t direction = path.bit(branch.bit);
    trail.siblings.push_back({branch.bit, branch.sides[1 - direction].root.value()});
    side = &branch.sides[direction];
  }
  trail.record = side->record;
  std::ranges::reverse(trail.siblings);
  return trail;
}

void StateTree::put(const StatePath& path, std::string record) {
  // The nearest record shares the longest prefix with the path, so a new branch goes where the two differ.
  const std::optional<Subject> neighbour = Subject::of_record(nearest(path));
  const unsigned split_bit = neighbour ? path.first_difference(neighbour->path) : StatePath::bits;

  Side* side = &top_;
  while (!side->is_record() && side->branch->bit < split_bit) {
    side->root.reset();
    side = &side->branch->sides[path.bit(side->branch->bit)];
  }
  if (split_bit < StatePath::bits) {
    auto branch = std::make_unique<Branch>();
    branch->bit = split_bit;
    branch->sides[1 - path.bit(split_bit)] = std::move(*side);
    *side = {.branch = std::move(branch)};
    side = &side->branch->sides[path.bit(split_bit)];
    ++branches_in_memory_;
  }
  *side = {.record = std::move(record)};
}

StateTree::Top StateTree::save() {
  save(top_);
  if (is_cache_full()) {
    top_.branch.reset();
    branches_in_memory_ = 0;
  }
  return {top_.row, top_.root.value()};
}

StateTree::Branch& StateTree::open(Side& side) {
  if (side.branch) return *side.branch;
  Query row = database_.query(
      "SELECT bit, zeros_branch, zeros, ones_branch, ones FROM branches WHERE branch = ?", side.row);
  if (!row.next()) database_.damaged(fmt::format("branch {} is missing", side.row));
  if (row.number(0) >= StatePath::bits) row.damaged(0);
  const auto side_at = [&](int column) -> Side {
    if (row.number(column) != 0) return {.row = row.number(column), .root = row.fixed<Hash>(column + 1)};
    Side leaf{.record = expand(row.bytes(column + 1))};
    leaf.root = record_root(leaf.record);
    return leaf;
  };
  auto branch =
      std::make_unique<Branch>(Branch{static_cast<unsigned>(row.number(0)), {side_at(1), side_at(3)}});
  if (branch_root(branch->bit, branch->sides[0].root.value(), branch->sides[1].root.value()) != side.root)
    database_.damaged(fmt::format("branch {} does not match its root", side.row));
  ++branches_in_memory_;
  side.branch = std::move(branch);
  return *side.branch;
}

void StateTree::save(Side& side) {
  if (side.root) return;
  if (side.is_record()) {
    side.root = record_root(side.record);
    return;
  }
  auto& [zeros, ones] = side.branch->sides;
  save(zeros);
  save(ones);
  const auto contents = [](const Side& half) {
    return half.is_record() ? compact(half.record) : std::string(half.root.value().raw());
  };
  const std::uint64_t bit = side.branch->bit;
  if (side.row == 0) {
    side.row = new_row();
    database_.append("branches", side.row, bit, zeros.row, Blob{contents(zeros)}, ones.row,
                     Blob{contents(ones)});
  } else {
    database_.run("REPLACE INTO branches VALUES (?, ?, ?, ?, ?, ?)", side.row, bit, zeros.row,
                  Blob{contents(zeros)}, ones.row, Blob{contents(ones)});
  }
  side.root = branch_root(side.branch->bit, zeros.root.value(), ones.root.value());
}

}  // namespace ledger

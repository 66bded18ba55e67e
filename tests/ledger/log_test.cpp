// The Merkle tree, and the C2SP formats that publish it.

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>

#include "ledger/log/proof.hpp"
#include "ledger/log/tile_folder.hpp"
#include "tests/support/forge.hpp"
#include "tests/support/process.hpp"
#include "tests/support/shorthand.hpp"

namespace {

using namespace ledger;
using namespace support;

constexpr const char* origin = "example.org/log";

std::vector<std::string> numbered(std::uint64_t count) {
  std::vector<std::string> entries;
  while (entries.size() < count) entries.push_back(std::to_string(entries.size()));
  return entries;
}

std::vector<Hash> leaves_of(const std::vector<std::string>& entries) {
  std::vector<Hash> leaves(entries.size());
  std::ranges::transform(entries, leaves.begin(), leaf_hash);
  return leaves;
}

LogFiles log_of(std::uint64_t size) { return publish(numbered(size), origin, key_from(1)); }
TreeHead head_of(LogFiles& log) { return peek_checkpoint(log.checkpoint()).value(); }

Hash flipped(Hash hash) {
  hash.bytes.back() ^= 1;
  return hash;
}

TEST(Merkle, EveryProofUpToSize100HoldsAndNoCorruptedOneDoes) {
  const std::vector<Hash> leaves = leaves_of(numbered(100));
  std::map<std::pair<int, std::uint64_t>, Hash> subtrees;
  const SubtreeReader reader = [&](int height, std::uint64_t at) { return subtrees.at({height, at}); };
  Frontier tree;
  for (std::uint64_t size = 1; size <= leaves.size(); ++size) {
    tree.append(leaves[size - 1],
                [&](int height, std::uint64_t at, const Hash& hash) { subtrees[{height, at}] = hash; });
    const Hash root = naive_root(std::span(leaves).first(size));
    ASSERT_EQ(tree.root(), root) << size;
    for (std::uint64_t index = 0; index < size; ++index) {
      SCOPED_TRACE("leaf " + std::to_string(index) + " of " + std::to_string(size));
      std::vector<Hash> path = prove_inclusion(reader, index, size);
      const auto holds = [&] { return check_inclusion(path, leaves[index], index, size, root); };
      ASSERT_TRUE(holds());
      ASSERT_FALSE(check_inclusion(path, flipped(leaves[index]), index, size, root));
      ASSERT_FALSE(check_inclusion(path, leaves[index], index + 1, size, root));
      ASSERT_FALSE(check_inclusion(path, leaves[index], index, size, flipped(root)));
      for (Hash& hash : path) {
        hash = flipped(hash);
        ASSERT_FALSE(holds());
        hash = flipped(hash);
      }
      path.push_back(root);
      ASSERT_FALSE(holds());
      if (size == 1) continue;
      path.resize(path.size() - 2);
      ASSERT_FALSE(holds());
    }
  }
}

/// RFC 6962's SUBPROOF, straight from its definition.
std::vector<Hash> naive_consistency(std::size_t earlier, std::span<const Hash> leaves, bool is_whole = true) {
  if (earlier == leaves.size()) return is_whole ? std::vector<Hash>() : std::vector{naive_root(leaves)};
  const std::size_t split = std::bit_floor(leaves.size() - 1);
  std::vector<Hash> proof = earlier <= split
                                ? naive_consistency(earlier, leaves.first(split), is_whole)
                                : naive_consistency(earlier - split, leaves.subspan(split), false);
  proof.push_back(naive_root(earlier <= split ? leaves.subspan(split) : leaves.first(split)));
  return proof;
}

TEST(Merkle, EveryConsistencyProofUpToSize40IsTheRfcsAndNoCorruptedOneHolds) {
  const std::vector<Hash> leaves = leaves_of(numbered(40));
  std::vector<TreeHead> heads;
  for (std::uint64_t size = 1; size <= leaves.size(); ++size) {
    LogFiles log = log_of(size);
    const TreeHead later = heads.emplace_back(head_of(log));
    for (const TreeHead& earlier : heads) {
      SCOPED_TRACE(std::to_string(earlier.size) + " within " + std::to_string(size));
      std::vector<Hash> proof = TileTree(log, later).prove_prefix(earlier.size);
      ASSERT_TRUE(proof == naive_consistency(earlier.size, std::span(leaves).first(size)));
      ASSERT_TRUE(check_consistency(proof, earlier, later));
      ASSERT_FALSE(check_consistency(proof, {earlier.size, flipped(earlier.root)}, later));
      ASSERT_FALSE(check_consistency(proof, earlier, {size, flipped(later.root)}));
      for (std::uint64_t other = 0; other <= size + 1; ++other)
        ASSERT_EQ(check_consistency(proof, {other, earlier.root}, later), other == earlier.size);
      for (Hash& hash : proof) {
        hash = flipped(hash);
        ASSERT_FALSE(check_consistency(proof, earlier, later));
        hash = flipped(hash);
      }
      proof.push_back(later.root);
      ASSERT_FALSE(check_consistency(proof, earlier, later));
    }
  }
}

TEST(TileTree, ExtendsEveryPrefixUpToSize100AndNothingElse) {
  std::vector<TreeHead> heads;
  for (std::uint64_t size = 1; size <= 100; ++size) {
    LogFiles log = log_of(size);
    TileTree tree(log, heads.emplace_back(head_of(log)));
    for (const TreeHead& earlier : heads)
      ASSERT_TRUE(tree.extends(earlier) && !tree.extends({earlier.size, flipped(earlier.root)})) << size;
    ASSERT_FALSE(tree.extends({size + 1, tree.head().root}));
  }
}

TEST(TileTree, WorksAcrossTileBoundaries) {
  const std::vector<std::string> entries = numbered(70'000);
  const std::vector<Hash> leaves = leaves_of(entries);
  std::vector<TreeHead> heads;
  for (const std::uint64_t size : {1, 255, 256, 257, 512, 65'535, 65'536, 65'537, 70'000}) {
    LogFiles log = log_of(size);
    TileTree tree(log, heads.emplace_back(head_of(log)));
    for (const TreeHead& earlier : heads) {
      SCOPED_TRACE(std::to_string(earlier.size) + " within " + std::to_string(size));
      const std::uint64_t index = earlier.size - 1;
      EXPECT_TRUE(tree.extends(earlier));
      EXPECT_TRUE(check_inclusion(tree.prove(index), leaves[index], index, size, tree.head().root));
      EXPECT_EQ(tree.entries(index / 256).at(index % 256), entries[index]);
    }
  }
}

TEST(TileTree, NoticesAChangedByteAtEveryLevel) {
  LogFiles log = log_of(70'000);
  const auto read_some = [&] {
    TileTree tree(log, head_of(log));
    for (const std::uint64_t bundle : {0, 272, 273}) std::ignore = tree.entries(bundle);
  };
  for (const char* path : {"tile/entries/000", "tile/entries/273.p/112", "tile/0/000", "tile/0/272",
                           "tile/0/273.p/112", "tile/1/000", "tile/1/001.p/17", "tile/2/000.p/1"}) {
    log.files.at(path).back() ^= 1;
    EXPECT_THROW(read_some(), RootMismatch) << path;
    log.files.at(path).back() ^= 1;
  }
  EXPECT_NO_THROW(read_some());
}

TEST(TileTree, TakesTheFullTileWhenThePartialOneIsGone) {
  LogFiles early = log_of(10);
  LogFiles late = log_of(300);
  EXPECT_EQ(TileTree(late, head_of(early)).entries(0), numbered(10));
}

TEST(TileFolder, ExtendsToExactlyThePublishedFiles) {
  const TempFolder scratch;
  TileFolder folder(scratch.path());
  std::uint64_t held = 0;
  for (const std::uint64_t size : {1, 200, 256, 256, 600}) {
    LogFiles log = log_of(size);
    TileTree tree(log, head_of(log));
    EXPECT_EQ(folder.complete(tree, log.checkpoint(), std::exchange(held, size), {}), 0);
    for (const auto& [path, bytes] : log.files) EXPECT_EQ(read(scratch / path), bytes) << path;
    EXPECT_EQ(std::filesystem::exists(scratch / "tile/0/000.p/1"), size < 256);
  }
}

TEST(Tile, HasOnePath) {
  EXPECT_EQ((Tile{1, 1'234'067, 8}.path()), "tile/1/x001/x234/067.p/8");
  for (const char* path : {"tile/0/005", "tile/entries/x001/000.p/255", "tile/2/x001/x234/067"})
    EXPECT_EQ(Tile::parse(path).value().path(), path);
  for (const char* path : {"", "tile/0", "tile/0/5", "tile/00/005", "tile/0/x000/005", "tile/0/001/005",
                           "tile/0/x005", "tile/0/005.p/0", "tile/0/005.p/256", "tile/0/005.p/01",
                           "tile/0/005/", "tile/-1/005", "tile/64/000", "tile/0/../000", "tile/0/x"}) {
    EXPECT_FALSE(Tile::parse(path)) << path;
  }
}

TEST(Checkpoint, FollowsTheSignedNoteRules) {
  const SigningKey signer = key_from(1);
  const VerifierKey key{origin, signer.public_key()};
  const TreeHead head{7, leaf_hash("root")};
  const std::string note = sign_checkpoint(head, origin, signer).note;
  const std::string text = note.substr(0, note.find("\n\n") + 1);
  const std::string ours = note.substr(text.size() + 1);
  const std::string id = from_base64(ours.substr(ours.rfind(' ') + 1, 8)).value().substr(0, 4);
  const auto signed_as_is = [&](const std::string& body) {
    return body + "\n— " + origin + " " + to_base64(id + std::string(signer.sign(body).raw())) + "\n";
  };
  std::string witnesses;
  for (int i = 0; i < 16; ++i) witnesses += "— witness " + to_base64(std::string(76, 'w')) + "\n";
  const std::string forged = "— " + key.name + " " + to_base64(id + std::string(64, 'f')) + "\n";
  const std::string namesake = sign_checkpoint(head, origin, key_from(2)).note;

  const std::vector<std::string> sound = {note, note + witnesses, text + "\n" + witnesses + ours,
                                          namesake + ours, signed_as_is(text + "an extension\n")};
  for (const std::string& each : sound) EXPECT_TRUE(open_checkpoint(each, key).value() == head) << each;

  const std::vector<std::string> unsound = {
      "",
      text + "\n",
      text + "\n" + witnesses,
      namesake,
      note + forged,
      note + "\n",
      note.substr(0, note.size() - 1),
      edited(note, "—", "-"),
      edited(note, "\n7\n", "\n8\n"),
      signed_as_is(edited(text, "\n7\n", "\n07\n")),
      signed_as_is(edited(text, "=\n", "\n")),
      signed_as_is(edited(text, "example", "another")),
      signed_as_is(text + "\nafter an empty line\n"),
  };
  for (const std::string& each : unsound) EXPECT_FALSE(open_checkpoint(each, key)) << each;
}

TEST(VerifierKey, SplitsAtTheFirstTwoPlusSigns) {
  const std::string text = "example.org/life+e42f6fdb+Ac5yG5KffImn2ea/Y2Zj2CDbLSOTDB+OVHZS3/xUnnnM";
  EXPECT_EQ(VerifierKey::parse(text).value().text(), text);
  for (const std::string& bad : {edited(text, "e42f", "e42e"), edited(text, "e42f", "E42F"), text + "\n",
                                 edited(text, "+Ac", "+As"), text.substr(1), text.substr(0, 20)}) {
    EXPECT_FALSE(VerifierKey::parse(bad)) << bad;
  }
}

TEST(Proof, ReadsWhatItWritesAndNoDamagedFile) {
  Proof proof{.extra = "entry", .index = 5, .path = leaves_of(numbered(2)), .checkpoint = "note\n\nline\n"};
  const std::string text = proof.text();
  EXPECT_TRUE(Proof::parse(text) == proof);
  proof.extra.reset();
  EXPECT_TRUE(Proof::parse(proof.text()) == proof);
  for (const std::string& bad :
       {edited(text, "@v1", "@v2"), edited(text, "extra ", "extra !"), edited(text, "index 5\n", ""),
        edited(text, "index 5\n", "index 5\nAAAA\n"), text.substr(0, text.find("\n\n"))}) {
    EXPECT_FALSE(Proof::parse(bad)) << bad;
  }
}

}  // namespace

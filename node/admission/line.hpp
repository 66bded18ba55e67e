#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "node/core/client_identifier.hpp"
#include "node/core/vocabulary.hpp"

namespace node {

/// The order of the players who wait to evolve Infinite. Networks take turns, a network's turns rotate among
/// its addresses, and an address's among its accounts. Bounded in memory.
class Line {
 public:
  struct Player {
    /// An `IpAddress::subscriber`.
    IpAddress address;
    Account account;
    bool operator==(const Player&) const = default;
  };

  struct Place {
    Player player;
    Clock::time_point joined_at;
    /// After this, the player is absent: they keep the place for a while, but nobody waits for them.
    Clock::time_point expected_until;
    /// The node is known to hold a request of theirs until this time.
    Clock::time_point held_until;
    /// Whether they have asked since a turn last passed over them.
    bool has_asked = false;
    int missed_turns = 0;
  };

  /// What a player has ahead of them, leaving out those who are absent.
  struct Ahead {
    /// The turns that are certain to come first, if nobody leaves.
    std::size_t turns = 0;
    bool has_held_request = false;
  };

  /// Returns the player's place, which is new unless they had one, or null if the line is full.
  Place* join(const Player& player, Clock::time_point now) {
    if (now >= next_sweep_) {
      for (Network& network : networks_) drop_absent(network, now - place_kept);
      std::erase_if(networks_, is_empty);
      next_sweep_ = now + 1s;
    }
    auto network = find_network(player);
    if (network == networks_.end()) {
      if (networks_.size() == limits::networks_in_line)
        std::erase_if(networks_, [&](const Network& each) { return count_expected(each, now) == 0; });
      if (networks_.size() == limits::networks_in_line) return nullptr;
      network = networks_.insert(networks_.end(), {player.address.network()});
    }
    std::vector<Place>& places = network->places;
    if (const auto own = std::ranges::find(places, player, &Place::player); own != places.end()) return &*own;

    const auto shares_address = [&](const Place& place) { return place.player.address == player.address; };
    const auto is_full = [&] {
      return places.size() == limits::network_places_in_line ||
             std::ranges::count_if(places, shares_address) == limits::address_places_in_line;
    };
    if (is_full()) drop_absent(*network, now);
    if (is_full()) return nullptr;
    const auto after_address =
        std::find_if_not(std::ranges::find_if(places, shares_address), places.end(), shares_address);
    return &*places.insert(after_address, {.player = player, .joined_at = now});
  }

  /// A player without a place comes after everyone.
  [[nodiscard]] Ahead ahead_of(const Player& player, Clock::time_point now) const {
    Ahead ahead;
    Rotation networks;
    Rotation addresses;
    std::size_t accounts = 0;
    bool is_passed = false;
    const IpAddress own_network = player.address.network();
    for (const auto& [prefix, places] : networks_) {
      for (const Place& place : places) {
        is_passed = is_passed || place.player == player;
        if (place.player != player && place.expected_until <= now) continue;
        if (!is_passed && place.held_until > now) ahead.has_held_request = true;
        networks.count(prefix, own_network);
        if (prefix == own_network) addresses.count(place.player.address, player.address);
        if (!is_passed && place.player.address == player.address) ++accounts;
        // One place settles what a later network adds.
        if (is_passed && prefix != own_network) break;
      }
    }
    ahead.turns = networks.turns_before(addresses.turns_before(accounts));
    if (!is_passed) ahead.turns = std::max(ahead.turns, networks.size);
    return ahead;
  }

  /// Gives the player the turn, and sends their address and their network to the back.
  void serve(const Player& player) {
    count_missed_turns(player);
    if (const auto network = find_network(player); network != networks_.end()) {
      std::erase_if(network->places, [&](const Place& place) { return place.player == player; });
      std::ranges::stable_partition(
          network->places, [&](const Place& place) { return place.player.address != player.address; });
      std::rotate(network, network + 1, networks_.end());
    }
    std::erase_if(networks_, is_empty);
  }

  /// The players who are not absent.
  [[nodiscard]] std::size_t length(Clock::time_point now) const {
    std::size_t length = 0;
    for (const Network& network : networks_) length += count_expected(network, now);
    return length;
  }

  /// The turns that come before that of a newcomer from another network.
  [[nodiscard]] std::size_t turns_before_newcomer(Clock::time_point now) const {
    return std::ranges::count_if(networks_,
                                 [&](const Network& each) { return count_expected(each, now) > 0; });
  }

 private:
  /// Longer than a client waits for a reply that was lost.
  static constexpr std::chrono::seconds place_kept{30};
  /// A player who keeps asking, but never when it is their turn, must not slow every turn.
  static constexpr int max_missed_turns = 2;

  struct Network {
    IpAddress prefix;
    /// The places of each address are next to each other.
    std::vector<Place> places;
  };

  /// Counts the groups that take turns with a player's own, given their members in order.
  struct Rotation {
    void count(const IpAddress& group, const IpAddress& own) {
      if (group == last) return;
      if (group == own) before_own = size;
      last = group;
      ++size;
    }

    /// Every group goes once before any goes twice. The others may not need a second turn.
    [[nodiscard]] std::size_t turns_before(std::size_t own_turns) const {
      return own_turns == 0 ? before_own : size + own_turns - 1;
    }

    std::optional<IpAddress> last;
    std::size_t size = 0;
    std::size_t before_own = 0;
  };

  static bool is_empty(const Network& network) { return network.places.empty(); }

  static std::size_t count_expected(const Network& network, Clock::time_point now) {
    return std::ranges::count_if(network.places,
                                 [&](const Place& place) { return place.expected_until > now; });
  }

  static void drop_absent(Network& network, Clock::time_point since) {
    std::erase_if(network.places, [&](const Place& place) { return place.expected_until <= since; });
  }

  std::vector<Network>::iterator find_network(const Player& player) {
    return std::ranges::find(networks_, player.address.network(), &Network::prefix);
  }

  void count_missed_turns(const Player& served) {
    for (auto& [prefix, places] : networks_) {
      const auto own = std::ranges::find(places, served, &Place::player);
      const bool is_last = own != places.end();
      for (Place& place : std::span(places.begin(), own))
        place.missed_turns += std::exchange(place.has_asked, false) ? 1 : 0;
      std::erase_if(places, [](const Place& place) { return place.missed_turns > max_missed_turns; });
      if (is_last) return;
    }
  }

  std::vector<Network> networks_;
  Clock::time_point next_sweep_;
};

}  // namespace node

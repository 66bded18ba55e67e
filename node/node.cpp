#include "node/node.hpp"

#include <fmt/core.h>

#include "node/cluster/joining.hpp"
#include "node/cluster/member.hpp"
#include "node/core/logging.hpp"
#include "node/folder/data_folder.hpp"
#include "node/folder/migration.hpp"
#include "node/folder/read_only.hpp"
#include "node/replica/first_copy.hpp"
#include "node/replica/replica.hpp"
#include "node/seal/given_policy.hpp"
#include "node/write/sequencer.hpp"

namespace node {

Node::Node(const RoleOptions& role, std::stop_token stop)
    : Node(role, *part_of<LedgerOptions>(role), *part_of<ServerOptions>(role), std::move(stop)) {}

Node::Node(const RoleOptions& role, const LedgerOptions& ledger, const ServerOptions& server,
           std::stop_token stop)
    : policy_(given_policy(role)),
      private_paths_(role),
      addresses_(server.exempt, server.proxies),
      access_(server),
      charges_(server),
      damage_(ledger.data),
      folder_lock_(std::holds_alternative<ReadOnlyOptions>(role) ? lock_data_folder_read_only(ledger)
                                                                 : lock_data_folder(ledger)),
      disk_(ledger.database(), server.disk_reserve_mib),
      startup_(std::move(stop)),
      database_(ledger.database()) {
  const bool read_only = std::holds_alternative<ReadOnlyOptions>(role);
  const bool has_peers = !read_only && !std::holds_alternative<SequencerOptions>(role);

  if (const auto* signer = part_of<SignerOptions>(role)) clear_leftovers_beside_key(*signer);
  if (!read_only) require_policy_kept(role);
  if (ledger.audit && (read_only || ledger::Writer::exists(database_))) audit_or_refuse(ledger);
  server_.emplace(server.listen, addresses_, charges_.work_us);
  // A replica or a member may wait a long time for its peers, so it listens early and tells clients why.
  if (has_peers) listen();

  const std::optional<ledger::SigningKey> key =
      std::visit([this](const auto& options) { return take_role(options); }, role);
  store_.emplace(database_, reading_, lineage_.parameters());
  look_for_damage();
  if (key) guard_keeper_.emplace(rollback_->guard(), *store_, feed_, *role_);
  // A member checks these checkpoints against etcd instead, when it joins.
  if (key && !has_peers) {
    for (const Guard::Signed& each : rollback_->guard().read_with_shown())
      (void)rollback_->check(each.checkpoint.note, *store_, *role_);
  }

  seals_.emplace(ledger.data, lineage_, policy_);
  if (read_only) require_seal_meets_policy();
  sealer_.emplace(Sealer::Dependencies{database_, reading_, lineage_, key, *seals_, *role_, *store_, feed_,
                                       damage_,
                                       [this](const ledger::Finding& finding) { report_finding(finding); }});
  if (read_only) scratch_.emplace(ScratchFolder::unused_path());
  const fs::path scores = scratch_ ? scores_in(scratch_->path()) : scores_in(ledger.data);
  scorer_.emplace(Scorer::Dependencies{database_, reading_, scores, lineage_, scores_, feed_, damage_});
  names_.emplace(ledger.data, read_only);
  if (has_peers) name_copier_.emplace(*names_, *role_, lineage_);

  add_routes();
  if (!has_peers) listen();
  startup_.finish();
}

void Node::listen() {
  server_->start([this](Request& request) {
    Response response = startup_.wait_until_finished() ? router_.answer(request) : startup_.answer(request);
    // A batch reports failures inside a response with status 200.
    if (response.status >= 500 || request.path == "/v1/transactions/batch")
      private_paths_.hide_in(response.body);
    return response;
  });
}

Node::~Node() {
  feed_.close();
  server_->stop();
}

std::optional<ledger::SigningKey> Node::take_role(const SequencerOptions& options) {
  migrate_for_signing(options, startup_report());
  OwnLedger own = open_or_create(options);
  begin_guarding(options, own);
  role_ = std::make_unique<Sequencer>(database_, own.key, options.pace, feed_, metrics_, damage_, disk_);
  return own.key;
}

std::optional<ledger::SigningKey> Node::take_role(const MemberOptions& options) {
  migrate_for_signing(options, startup_report());
  OwnLedger own = open_or_join(options, startup_);
  begin_guarding(options, own);
  role_ = std::make_unique<Member>(options, own.key, feed_, metrics_, damage_, *rollback_, disk_);
  return own.key;
}

std::optional<ledger::SigningKey> Node::take_role(const ReplicaOptions& options) {
  migrate_for_copying(options, startup_report());
  lineage_ = open_or_copy(options, disk_, startup_);
  role_ = std::make_unique<Replica>(options, feed_, metrics_, damage_, disk_, startup_.stop());
  return std::nullopt;
}

std::optional<ledger::SigningKey> Node::take_role(const ReadOnlyOptions& options) {
  auto role = std::make_unique<ReadOnly>(options, feed_, damage_, startup_report());
  lineage_ = role->lineage();
  database_ = role->database();
  reading_ = role->mode();
  role_ = std::move(role);
  return std::nullopt;
}

StatusReport Node::startup_report() {
  return [this](const std::string& status) { startup_.report(Startup::Health::troubled, status); };
}

void Node::begin_guarding(const SignerOptions& options, OwnLedger& own) {
  lineage_ = own.lineage;
  guard_locks_ = std::move(own.locks);
  rollback_.emplace(Guard(options, lineage_.key()), damage_);
  ledger::warn_if_exposed(options.log_key_path(), logging::warn);
}

// A read-only node cannot collect signatures, so its current seal is the only one that it will ever serve.
void Node::require_seal_meets_policy() {
  const std::shared_ptr<const Seal> seal = seals_->published().seal();
  if (const auto missing = seal ? seals_->shortfall(*seal) : std::nullopt)
    throw Refused("the last seal does not meet --policy, and a read-only node makes no other: " + *missing);
}

// On a replica the fault is the upstream's. On any other node it is in the node's own folder.
void Node::report_finding(const ledger::Finding& finding) {
  if (auto* replica = dynamic_cast<Replica*>(role_.get())) return replica->stop_for(finding);
  damage_.raise(
      fmt::format("its sealer found that the log key signed something invalid ({}): {}. Run `lifeledger "
                  "audit` on the data folder",
                  name_of(finding.verdict), finding.detail));
}

// Nearly every client reads these two rows, so report damage to them at start-up.
void Node::look_for_damage() {
  try {
    const auto view = store_->view();
    (void)view.state.game(GameId::infinite);
    (void)view.state.creator_game_count();
  } catch (const DamagedStore& damage) {
    damage_.raise(damage);
  }
}

void Node::add_routes() {
  const Services& services = services_.emplace(
      Services{lineage_, *store_, bundles_.emplace(*store_), *role_, *seals_, scores_, *names_, feed_,
               metrics_, damage_, rollback_, disk_, access_, charges_, viewers_, *server_});
  add_write_routes(router_, services);
  add_game_routes(router_, services);
  add_ranking_routes(router_, services);
  add_name_routes(router_, services);
  add_picture_routes(router_, services);
  add_account_routes(router_, services);
  add_log_routes(router_, services);
  add_seal_routes(router_, services);
  add_proofs_route(router_, services);
  add_event_route(router_, services);
  add_status_routes(router_, services);
  add_web_routes(router_, services);
}

}  // namespace node

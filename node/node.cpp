#include "node/node.hpp"

#include <fmt/core.h>

#include "node/cluster/joining.hpp"
#include "node/cluster/member.hpp"
#include "node/core/logging.hpp"
#include "node/folder/read_only.hpp"
#include "node/folder/rebuild.hpp"
#include "node/replica/first_copy.hpp"
#include "node/replica/replica.hpp"
#include "node/seal/given_policy.hpp"
#include "node/write/sequencer.hpp"

namespace node {
namespace {

std::chrono::milliseconds pace_of(const Options& options) {
  constexpr double day_seconds = 86400;
  if (options.pace_seconds < 0 || options.pace_seconds > day_seconds)
    throw BadInput("--pace must be 0 to 86400 seconds");
  return std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(options.pace_seconds));
}

}  // namespace

Node::Node(const Options& options, std::stop_token stop)
    : policy_(given_policy(options)),
      private_paths_(options),
      addresses_(options.exempt, options.proxies),
      access_(options),
      charges_(options),
      damage_(options.data),
      folder_lock_(lock_data_folder(options)),
      disk_(options),
      startup_(std::move(stop)),
      database_(options.database()) {
  if (!options.read_only) require_policy_kept(options);
  if (options.audit) audit_or_refuse(options);
  server_.emplace(options.listen, addresses_, charges_.work_us);
  // A node that depends on others may wait long for them, and says meanwhile what for.
  const bool alone = !options.follow && !options.etcd;
  if (!alone) listen();
  const std::optional<ledger::SigningKey> key = take_role(options);
  store_.emplace(database_, reading_, lineage_.parameters());
  look_for_damage();
  if (key) guard_keeper_.emplace(rollback_->guard(), *store_, feed_, *role_);
  // A member holds etcd to these as it joins.
  if (key && alone) {
    for (const Guard::Signed& each : rollback_->guard().read_with_shown())
      (void)rollback_->check(each.checkpoint.note, *store_, *role_);
  }
  seals_.emplace(options.data, lineage_, policy_);
  if (options.read_only) require_seal_meets_policy();
  sealer_.emplace(Sealer::Dependencies{database_, reading_, lineage_, key, *seals_, *role_, *store_, feed_,
                                       damage_,
                                       [this](const ledger::Finding& finding) { report_finding(finding); }});
  keep_scores_and_names(options);
  add_routes();
  if (alone) listen();
  startup_.finish();
}

void Node::listen() {
  server_->start([this](Request& request) {
    Response response = startup_.wait_until_finished() ? router_.answer(request) : startup_.answer(request);
    // A batch tells of a failure among its results.
    if (response.status >= 500 || request.path == "/v1/transactions/batch")
      private_paths_.hide_in(response.body);
    return response;
  });
}

Node::~Node() {
  feed_.close();
  server_->stop();
}

std::optional<ledger::SigningKey> Node::take_role(const Options& options) {
  const auto report = [this](const std::string& status) {
    startup_.report(Startup::Health::troubled, status);
  };
  if (options.read_only) {
    auto role = std::make_unique<ReadOnly>(options, feed_, damage_, report);
    lineage_ = role->lineage();
    database_ = role->database();
    reading_ = role->mode();
    role_ = std::move(role);
    return std::nullopt;
  }
  migrate(options, report);
  if (options.follow) {
    lineage_ = open_or_copy(options, disk_, startup_);
    role_ = std::make_unique<Replica>(options, feed_, metrics_, damage_, disk_, startup_.stop());
    return std::nullopt;
  }
  const std::chrono::milliseconds pace = pace_of(options);
  if (options.etcd) {
    OwnLedger own = open_or_join(options, startup_);
    begin_guarding(options, own);
    role_ = std::make_unique<Member>(options, own.key, pace, feed_, metrics_, damage_, *rollback_, disk_);
    return own.key;
  }
  OwnLedger own = open_or_create(options);
  begin_guarding(options, own);
  role_ = std::make_unique<Sequencer>(options.database(), own.key, pace, feed_, metrics_, damage_, disk_);
  return own.key;
}

void Node::begin_guarding(const Options& options, OwnLedger& own) {
  lineage_ = own.lineage;
  guard_locks_ = std::move(own.locks);
  rollback_.emplace(Guard(options, lineage_.key()), damage_);
  ledger::warn_if_exposed(options.log_key_path(), logging::warn);
}

// A read-only node can gather no signatures, so the seal that it has is the only one that it will show.
void Node::require_seal_meets_policy() {
  const std::shared_ptr<const Seal> seal = seals_->published().seal();
  if (const auto missing = seal ? seals_->shortfall(*seal) : std::nullopt)
    throw Refused("the last seal does not meet --policy, and a read-only node makes no other: " + *missing);
}

// A replica has its upstream to blame. Any other node has only its own folder.
void Node::report_finding(const ledger::Finding& finding) {
  if (auto* replica = dynamic_cast<Replica*>(role_.get())) return replica->stop_for(finding);
  damage_.raise(
      fmt::format("its sealer finds that the log key signed what it should not have ({}): {}. Run "
                  "`lifeledger audit` on the data folder",
                  name_of(finding.verdict), finding.detail));
}

// Nearly every player needs these two, so the operator should hear of them before the first does.
void Node::look_for_damage() {
  try {
    const auto view = store_->view();
    (void)view.state.game(GameId::infinite);
    (void)view.state.creator_game_count();
  } catch (const DamagedStore& damage) {
    damage_.raise(damage);
  }
}

void Node::keep_scores_and_names(const Options& options) {
  const std::filesystem::path folder = options.read_only
                                           ? scratch_.emplace(ScratchFolder::unused_path()).path()
                                           : std::filesystem::path(options.data);
  scorer_.emplace(
      Scorer::Dependencies{database_, reading_, scores_in(folder), lineage_, scores_, feed_, damage_});
  names_.emplace(options.data, options.read_only);
  if (options.follow || options.etcd) name_copier_.emplace(*names_, *role_, lineage_);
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

#include "server/replication/world_replicator.hpp"

#include <algorithm>
#include <cmath>

#include "protocol/session/codec.hpp"

namespace tumble::server {
namespace {

/// Debug lines are left out while a client has more bytes than this waiting.
constexpr std::size_t lines_backlog = 64 << 10;

void prefetch(const void* object, std::size_t size) {
    constexpr std::size_t cache_line = 64;
    for (std::size_t at = 0; at < size; at += cache_line) __builtin_prefetch(static_cast<const char*>(object) + at);
}

/// A crowd does not fit in the cache, so the next client is fetched while one is served.
template <class Client, class Visit>
void visit_clients(const std::vector<Client*>& clients, Visit visit) {
    for (std::size_t i = 0; i < clients.size(); ++i) {
        if (i + 1 < clients.size()) prefetch(clients[i + 1], sizeof(Client));
        visit(*clients[i]);
    }
}

/// Adds what became of the player's input in the last step.
void complete_report(InputReport& report, PlayerId player, bool predicts, const Simulation& sim,
                     std::span<const TickInput> inputs) {
    report.body = BodyId::None;
    report.states.clear();
    report.refusal.clear();
    const auto input =
        std::ranges::lower_bound(inputs, player, {}, [](const TickInput& one) { return one.given.player; });
    if (input == inputs.end() || input->given.player != player) return;
    report.refusal = input->refusal;
    if (sim.find(input->given.body) == nullptr) return;
    report.body = input->given.body;
    if (predicts) report.states.push_back(to_plain(report.body, sim.rollback_state(report.body)));
}

}  // namespace

struct WorldReplicator::Client {
    // The network thread's alone.
    Recipient* recipient = nullptr;  ///< Null once it has left.
    std::optional<View> new_view;
    std::uint64_t join_end = 0;  ///< Where Joined and the first bodies end in the reliable stream.

    // Handed to each job.
    PlayerId player = PlayerId::Server;
    std::uint32_t version = 0;
    bool has_world = false;  ///< Its connection has delivered all that the join queued.
    bool reports_input = false;
    SendQueue out;
    std::optional<ClientReplicator> replicator;
    PackedTable::Lease lease;
    InputReport report;
    RequestId request = 0;
    JoinWorld terms;
    Viewer viewer;  ///< As of joining.
};

WorldReplicator::WorldReplicator(const Simulation& sim, double snapshot_rate)
    : frame_(sim), prediction_(sim), snapshot_rate_(snapshot_rate) {}

WorldReplicator::~WorldReplicator() = default;

void WorldReplicator::add(Recipient& recipient, const Viewer& viewer, RequestId request, const JoinWorld& terms) {
    Client& client = *waiting_.emplace_back(std::make_unique<Client>());
    client.recipient = &recipient;
    client.player = recipient.id;
    client.version = recipient.protocol_version;
    client.request = request;
    client.terms = terms;
    client.viewer = viewer;
    present_[recipient.id] = &client;
    recipient.connection.set_budget(terms.budget, from_seconds(1 / snapshot_rate_));
}

void WorldReplicator::remove(PlayerId player) {
    present_.extract(player).mapped()->recipient = nullptr;
    some_left_ = true;
}

void WorldReplicator::set_view(PlayerId player, const View& view) { present_.at(player)->new_view = view; }

void WorldReplicator::forget_departed() {
    if (!std::exchange(some_left_, false)) return;
    const auto has_left = [](const std::unique_ptr<Client>& client) { return client->recipient == nullptr; };
    std::erase_if(clients_, has_left);
    std::erase_if(waiting_, has_left);
}

void WorldReplicator::begin_joins(Time now) {
    forget_departed();
    std::swap(joining_, waiting_);
    served_ = 0;
    for (const auto& client : joining_) client->out.sample(client->recipient->connection, now);
}

bool WorldReplicator::serve_join(const WorldInfo& world) {
    if (served_ == joining_.size()) return false;
    Client& client = *joining_[served_++];
    client.lease = frame_.lease(encoding_of(client.terms.packed, client.version));
    client.replicator.emplace(frame_, chunks_, client.out, client.viewer, client.version, client.request, client.terms,
                              world);
    return true;
}

std::vector<PlayerId> WorldReplicator::end_joins(Time now) {
    std::vector<PlayerId> joined;
    for (std::unique_ptr<Client>& client : std::span(joining_).first(served_)) {
        if (client->recipient == nullptr) continue;
        channel::Connection& connection = client->recipient->connection;
        client->recipient->join_bytes = client->out.deliver_reliable(connection);
        client->join_end = connection.queued();
        client->out.deliver(connection, now);
        connection.flush(now);
        joined.push_back(client->player);
        const auto place = std::ranges::upper_bound(clients_, client->player, {}, &Client::player);
        clients_.insert(place, std::move(client));
    }
    const auto unserved = std::span(joining_).subspan(served_);
    waiting_.insert(waiting_.begin(), std::move_iterator(unserved.begin()), std::move_iterator(unserved.end()));
    joining_.clear();
    return joined;
}

void WorldReplicator::begin_tick(const InputReports& reports, Time now) {
    forget_departed();
    ++turns_;
    due_.clear();
    for (const auto& client : clients_) {
        if (client->new_view) client->replicator->set_view(*std::exchange(client->new_view, {}));
        if (!snapshot_due(client->player)) continue;
        due_.push_back(client.get());
        channel::Connection& connection = client->recipient->connection;
        client->out.sample(connection, now);
        client->has_world = connection.delivered() >= client->join_end;
        client->reports_input = reports(client->player, client->report);
    }
}

void WorldReplicator::follow(const Simulation& sim, const StepReport& step, Time now) {
    frame_.apply(sim, step);
    chunks_.follow();
    prediction_.follow(step);
    if (step.empty() && !std::exchange(new_viewers_, false)) return;
    for (const auto& client : clients_) client->replicator->follow(now);
}

void WorldReplicator::set_viewer(const Viewer& viewer, const std::optional<View>& view) {
    Client* client = find(viewer.player);
    if (client == nullptr || client->viewer.sees_all) return;
    client->replicator->set_viewer(viewer);
    if (view) client->replicator->set_view(*view);
    new_viewers_ = true;
}

void WorldReplicator::send_lines(const DebugLines& lines) {
    for (const auto& client : clients_) {
        if (client->terms.debug_lines && client->out.window().unsent < lines_backlog)
            client->out.send(encode({0, lines}));
    }
}

void WorldReplicator::send_events(PlayerId player) {
    if (Client* client = find(player)) client->replicator->send_events();
}

void WorldReplicator::send(PlayerId player, const Payload& payload) {
    // Copied, since encoding the events reuses the encoder's buffer.
    const Bytes encoded = encode({0, payload});
    const std::vector<std::uint8_t> message(encoded.begin(), encoded.end());
    const auto send_to = [&](Client& client) {
        client.replicator->send_events();
        client.out.send(message);
    };
    if (player == PlayerId::Server) {
        for (const auto& client : clients_) send_to(*client);
    } else if (Client* client = find(player)) {
        send_to(*client);
    }
}

void WorldReplicator::send_snapshots(const Simulation& sim, std::span<const TickInput> inputs, Time now) {
    if (std::ranges::any_of(due_, [](const Client* client) { return client->terms.predict; }))
        prediction_.index_drivers();
    visit_clients(due_, [&](Client& client) {
        client.replicator->send_changes(now);
        // A snapshot that overtook Joined would be acknowledged and yet thrown away.
        if (!client.has_world) return;
        if (client.reports_input) complete_report(client.report, client.player, client.terms.predict, sim, inputs);
        client.replicator->send_snapshot(client.reports_input ? &client.report : nullptr, prediction_, now);
    });
}

void WorldReplicator::deliver_reliable(PlayerId player) {
    Client* client = find(player);
    if (client != nullptr && client->recipient != nullptr) client->out.deliver_reliable(client->recipient->connection);
}

void WorldReplicator::end_tick(Time now) {
    for (const auto& client : clients_) {
        Recipient* recipient = client->recipient;
        if (recipient == nullptr) continue;
        recipient->events_sent += client->replicator->take_event_count();
        client->out.deliver(recipient->connection, now);
        recipient->connection.flush(now);
    }
}

WorldReplicator::Client* WorldReplicator::find(PlayerId player) const {
    const auto found = std::ranges::lower_bound(clients_, player, {}, &Client::player);
    return found != clients_.end() && (*found)->player == player ? found->get() : nullptr;
}

bool WorldReplicator::snapshot_due(PlayerId player) const {
    // Players take turns by their ids, which spreads the work evenly over the ticks.
    const double tick_rate = frame_.settings().tick_rate;
    const auto turn = static_cast<double>(turns_ + static_cast<std::uint64_t>(player));
    const auto snapshots_by = [&](double tick) { return std::floor(tick * snapshot_rate_ / tick_rate); };
    return snapshot_rate_ == tick_rate || snapshots_by(turn + 1) > snapshots_by(turn);
}

}  // namespace tumble::server

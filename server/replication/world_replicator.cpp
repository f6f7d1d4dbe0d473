#include "server/replication/world_replicator.hpp"

#include <algorithm>
#include <cmath>

#include "protocol/session/codec.hpp"

namespace tumble::server {
namespace {

/// Debug lines are left out while a client has more bytes than this waiting.
constexpr std::size_t lines_backlog = 64 << 10;

/// Fewer take less time to serve than to hand to another thread.
constexpr std::size_t clients_per_thread = 32;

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
    Recipient* recipient = nullptr;             ///< Null once it has left.
    channel::Connection* connection = nullptr;  ///< The recipient's, and null likewise.
    std::uint64_t join_end = 0;                 ///< Where Joined and the first bodies end in the reliable stream.

    // Handed to each job.
    bool has_world = false;  ///< Its connection has delivered all that the join queued.
    bool reports_input = false;
    bool predicts = false;
    std::uint64_t events_queued = 0;  ///< In this tick.
    SendQueue out;
    std::optional<ClientReplicator> replicator;

    // Seldom read, and so not prefetched.
    PackedTable::Lease lease;
    InputReport report;
    std::optional<View> new_view;  ///< The network thread's alone.
    PlayerId player = PlayerId::Server;
    std::uint32_t version = 0;
    RequestId request = 0;
    JoinWorld join;
    Viewer viewer;  ///< As of joining.

    void prefetch_up_to(const void* member) const {
        prefetch(this,
                 static_cast<std::size_t>(static_cast<const char*>(member) - reinterpret_cast<const char*>(this)));
    }
};

WorldReplicator::WorldReplicator(const Simulation& sim, double snapshot_rate)
    : frame_(sim), prediction_(sim), snapshot_rate_(snapshot_rate) {}

WorldReplicator::~WorldReplicator() = default;

void WorldReplicator::add(Recipient& recipient, const Viewer& viewer, RequestId request, const JoinWorld& join) {
    Client& client = *waiting_.emplace_back(std::make_unique<Client>());
    client.recipient = &recipient;
    client.connection = &recipient.connection;
    client.predicts = join.predict;
    client.player = recipient.id;
    client.version = recipient.protocol_version;
    client.request = request;
    client.join = join;
    client.viewer = viewer;
    present_[recipient.id] = &client;
    recipient.connection.set_budget(join.budget, from_seconds(1 / snapshot_rate_));
}

void WorldReplicator::remove(PlayerId player) {
    Client& client = *present_.extract(player).mapped();
    client.recipient = nullptr;
    client.connection = nullptr;
    some_left_ = true;
}

void WorldReplicator::set_view(PlayerId player, const View& view) {
    if (!std::exchange(present_.at(player)->new_view, view)) new_views_.push_back(player);
}

void WorldReplicator::forget_departed() {
    if (!std::exchange(some_left_, false)) return;
    const auto has_left = [](const std::unique_ptr<Client>& client) { return client->recipient == nullptr; };
    std::erase_if(clients_, [&](const Entry& entry) { return has_left(entry.client); });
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
    client.lease = frame_.lease(encoding_of(client.join.packed, client.version));
    client.replicator.emplace(frame_, chunks_, client.out, client.viewer, client.version, client.request, client.join,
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
        const auto place = std::ranges::upper_bound(clients_, client->player, {}, &Entry::player);
        if (client->new_view) new_views_.push_back(client->player);
        clients_.insert(place, {.player = client->player, .client = std::move(client)});
    }
    const auto unserved = std::span(joining_).subspan(served_);
    waiting_.insert(waiting_.begin(), std::move_iterator(unserved.begin()), std::move_iterator(unserved.end()));
    joining_.clear();
    return joined;
}

template <class Wanted>
std::span<WorldReplicator::Entry* const> WorldReplicator::choose(Wanted wanted) {
    chosen_.clear();
    for (Entry& entry : clients_) {
        if (wanted(entry)) chosen_.push_back(&entry);
    }
    return chosen_;
}

template <class Visit>
void WorldReplicator::visit_connections(std::span<Entry* const> entries, Visit visit) {
    const auto at = [&](std::size_t i) { return i < entries.size() ? entries[i]->client.get() : nullptr; };
    for (std::size_t i = 0; i < entries.size(); ++i) {
        if (const Client* client = at(i + 3)) client->prefetch_up_to(&client->replicator);
        if (const Client* client = at(i + 2); client != nullptr && client->connection != nullptr) {
            client->connection->prefetch_members();
            client->out.prefetch_receipts();
        }
        if (const Client* client = at(i + 1); client != nullptr && client->connection != nullptr) {
            client->connection->prefetch_buffers();
            client->out.prefetch_messages();
        }
        if (at(i)->connection != nullptr) visit(entries[i]->player, *at(i));
    }
}

void WorldReplicator::begin_tick(const InputReports& reports, Time now) {
    forget_departed();
    ++turns_;
    for (const PlayerId player : std::exchange(new_views_, {})) {
        const Entry* entry = find(player);
        if (entry != nullptr && entry->client->new_view)
            entry->client->replicator->set_view(*std::exchange(entry->client->new_view, {}));
    }
    some_predict_ = false;
    for (Entry& entry : clients_) entry.due = snapshot_due(entry.player);
    visit_connections(choose(std::mem_fn(&Entry::due)), [&](PlayerId player, Client& client) {
        client.out.sample(*client.connection, now);
        client.has_world = client.connection->delivered() >= client.join_end;
        client.reports_input = reports(player, client.report);
        some_predict_ |= client.predicts;
    });
}

void WorldReplicator::follow(const Simulation& sim, const StepReport& step, Time now) {
    frame_.apply(sim, step);
    chunks_.follow();
    prediction_.follow(step);
    if (step.empty() && !std::exchange(new_viewers_, false)) return;
    step_time_ = now;
    for (Entry& entry : clients_) entry.behind = true;
}

WorldReplicator::Client& WorldReplicator::catch_up(Entry& entry) const {
    if (std::exchange(entry.behind, false)) entry.client->replicator->follow(step_time_);
    entry.pending = true;
    return *entry.client;
}

void WorldReplicator::set_viewer(const Viewer& viewer, const std::optional<View>& view) {
    const Entry* entry = find(viewer.player);
    if (entry == nullptr || entry->client->viewer.sees_all) return;
    entry->client->replicator->set_viewer(viewer);
    if (view) entry->client->replicator->set_view(*view);
    new_viewers_ = true;
}

void WorldReplicator::send_lines(const DebugLines& lines) {
    for (Entry& entry : clients_) {
        if (!entry.client->join.debug_lines) continue;
        SendQueue& out = catch_up(entry).out;
        if (out.window().unsent < lines_backlog) out.send(encode({0, lines}));
    }
}

void WorldReplicator::send_events(PlayerId player) {
    if (Entry* entry = find(player)) catch_up(*entry).replicator->send_events();
}

void WorldReplicator::send(PlayerId player, const Payload& payload) {
    // Copied, since encoding the events reuses the encoder's buffer.
    const Bytes encoded = encode({0, payload});
    const std::vector<std::uint8_t> message(encoded.begin(), encoded.end());
    const auto send_to = [&](Entry& entry) {
        Client& client = catch_up(entry);
        client.replicator->send_events();
        client.out.send(message);
    };
    if (player == PlayerId::Server) {
        std::ranges::for_each(clients_, send_to);
    } else if (Entry* entry = find(player)) {
        send_to(*entry);
    }
}

void WorldReplicator::send_snapshots(const Simulation& sim, std::span<const TickInput> inputs,
                                     physics::Workers& workers, Time now) {
    if (some_predict_) prediction_.index_drivers();
    const auto prefetch_client = [](const Entry* entry) { entry->client->prefetch_up_to(&entry->client->report); };
    const auto prefetch_buffers = [](const Entry* entry) {
        entry->client->replicator->prefetch_buffers(entry->due);
        if (!entry->due) return;
        entry->client->out.prefetch_receipts();
        entry->client->out.prefetch_room();
    };
    const auto serve = [&](Entry* entry) {
        Client& client = catch_up(*entry);
        if (entry->due) client.replicator->send_changes(now);
        // A snapshot that overtook Joined would be acknowledged and yet thrown away.
        if (entry->due && client.has_world) {
            if (client.reports_input) complete_report(client.report, entry->player, client.predicts, sim, inputs);
            client.replicator->send_snapshot(client.reports_input ? &client.report : nullptr, prediction_, now);
        }
        client.events_queued = client.replicator->take_event_count();
        entry->pending = !client.out.empty();
    };
    const auto entries = choose([](const Entry& entry) { return entry.due || entry.behind || entry.pending; });
    workers.for_ranges(entries.size(), clients_per_thread, [&](std::size_t begin, std::size_t end) {
        visit_with_prefetch(entries.subspan(begin, end - begin), prefetch_client, prefetch_buffers, serve);
    });
}

void WorldReplicator::deliver_reliable(PlayerId player) {
    Entry* entry = find(player);
    if (entry == nullptr || entry->client->connection == nullptr) return;
    entry->client->out.deliver_reliable(*entry->client->connection);
    entry->pending = true;
}

void WorldReplicator::end_tick(Time now) {
    const auto pending = choose([](Entry& entry) { return std::exchange(entry.pending, false); });
    visit_connections(pending, [&](PlayerId /*player*/, Client& client) {
        if (client.events_queued > 0) client.recipient->events_sent += std::exchange(client.events_queued, 0);
        client.out.deliver(*client.connection, now);
        client.connection->flush(now);
    });
}

WorldReplicator::Entry* WorldReplicator::find(PlayerId player) {
    const auto found = std::ranges::lower_bound(clients_, player, {}, &Entry::player);
    return found != clients_.end() && found->player == player ? &*found : nullptr;
}

bool WorldReplicator::snapshot_due(PlayerId player) const {
    // Players take turns by their ids, which spreads the work evenly over the ticks.
    const double tick_rate = frame_.settings().tick_rate;
    const auto turn = static_cast<double>(turns_ + static_cast<std::uint64_t>(player));
    const auto snapshots_by = [&](double tick) { return std::floor(tick * snapshot_rate_ / tick_rate); };
    return snapshot_rate_ == tick_rate || snapshots_by(turn + 1) > snapshots_by(turn);
}

}  // namespace tumble::server

#include "protocol/admission/tokens.hpp"
#include "sdk/c/handle.hpp"
#include "sdk/io/path_text.hpp"

namespace tumble::capi {
namespace {

static_assert(static_cast<int>(Client::State::Closed) == TUMBLE_STATE_CLOSED);
static_assert(static_cast<int>(Role::Admin) == TUMBLE_ROLE_ADMIN);

ClientOptions options_from(const TumbleOptions& given) {
    check_flags(given.flags,
                TUMBLE_CONNECT_TCP | TUMBLE_CONNECT_TLS | TUMBLE_CONNECT_NO_RESUME | TUMBLE_CONNECT_EARLY_EVENTS |
                    TUMBLE_CONNECT_NO_SMOOTHING,
                "options");
    ClientOptions options;
    options.transport = (given.flags & TUMBLE_CONNECT_TCP) != 0 ? Transport::Tcp : Transport::Udp;
    options.tls = (given.flags & TUMBLE_CONNECT_TLS) != 0;
    options.resume = (given.flags & TUMBLE_CONNECT_NO_RESUME) == 0;
    options.events_when_drawn = (given.flags & TUMBLE_CONNECT_EARLY_EVENTS) == 0;
    if (given.timeout != 0) options.timeout = from_seconds(checked_seconds(given.timeout, "options.timeout"));
    if (given.interpolation_delay != 0) {
        options.interpolation_delay =
            from_seconds(checked_seconds(given.interpolation_delay, "options.interpolation_delay"));
    }
    options.token = text_or_empty(given.token);
    if (!options.token.empty()) accepted(parse_token(options.token), "options.token");
    options.ca_file = path_from_utf8(text_or_empty(given.ca_file));
    options.name = text_or_empty(given.name);
    options.admin_secret = text_or_empty(given.admin_secret);
    options.identity = text_or_empty(given.identity);
    return options;
}

predict::Options prediction_from(const TumbleOptions& given) {
    predict::Options options{.radius = checked_size(given.prediction_radius, "options.prediction_radius")};
    if (given.smoothing != 0) options.smoothing_seconds = checked_seconds(given.smoothing, "options.smoothing");
    if ((given.flags & TUMBLE_CONNECT_NO_SMOOTHING) != 0) options.smoothing_seconds = 0;
    if (given.snap_distance != 0) options.snap_distance = checked_size(given.snap_distance, "options.snap_distance");
    if (given.max_predicted != 0) options.max_bodies = narrowed(given.max_predicted, "options.max_predicted");
    return options;
}

LinkConditions link_from(const TumbleOptions& given) {
    if (checked_size(given.simulated_loss, "options.simulated_loss") > 1)
        refuse("options.simulated_loss", "must be from 0 to 1");
    return {from_seconds(checked_seconds(given.simulated_round_trip, "options.simulated_round_trip")),
            from_seconds(checked_seconds(given.simulated_jitter, "options.simulated_jitter")), given.simulated_loss};
}

TumbleSession session_of(const TumbleClient& handle) {
    const Client& client = *handle.client;
    const WorldInfo& world = client.replica().world();
    const std::optional<InputReport>& input = client.input_report();
    return {.flags = flag_if(client.joined(), TUMBLE_SESSION_JOINED) |
                     flag_if(client.resuming(), TUMBLE_SESSION_RESUMING) |
                     flag_if(world.paused, TUMBLE_SESSION_PAUSED) |
                     flag_if(handle.predictor->body() != BodyId::None, TUMBLE_SESSION_PREDICTING),
            .state = static_cast<std::int32_t>(client.state()),
            .role = static_cast<std::int32_t>(client.role()),
            .player = to_c(client.player()),
            .driven = input ? to_c(input->body) : 0,
            .round_trip = to_seconds(client.round_trip()),
            .tick_rate = world.settings.tick_rate,
            .server_tick = client.server_tick(),
            .draw_tick = client.draw_tick(),
            .bytes_received = client.counters().bytes_received,
            .bytes_sent = client.counters().bytes_sent,
            .world = world.name.c_str(),
            .input_refusal = input ? input->refusal.c_str() : "",
            .prediction_problem = joined_to_predict(client) ? handle.predictor->problem().c_str() : "",
            .input_tick = client.input_tick(),
            .interpolation_delay = to_seconds(client.interpolation_delay()),
            .speed = world.speed};
}

}  // namespace
}  // namespace tumble::capi

using namespace tumble;
using namespace tumble::capi;

TumbleStatus tumble_connect(const char* address, const TumbleOptions* options, TumbleClient** client) {
    return guarded([&] {
        required(client, "client") = nullptr;
        auto handle = std::make_unique<TumbleClient>();
        const TumbleOptions given = read_record(options, "options");
        const predict::Options prediction = prediction_from(given);
        auto connected = handle->network.connect(text_or_empty(address), options_from(given), link_from(given));
        if (!connected) throw Failure{TUMBLE_BAD_ARGUMENT, connected.error().message};
        handle->client = std::move(*connected);
        handle->notices.listen_to(*handle->client);
        handle->predictor.emplace(*handle->client, prediction);
        *client = handle.release();
    });
}

TumbleStatus tumble_close(TumbleClient* client) {
    return guarded([&] { required(client, "client").client->close(); });
}

void tumble_destroy(TumbleClient* client) { delete client; }

TumbleStatus tumble_get_session(const TumbleClient* client, TumbleSession* session) {
    return guarded(
        [&] { write_record(session_of(required(client, "client")), session, stated_size(session, "session")); });
}

TumbleStatus tumble_poll(TumbleClient* client, double seconds, uint32_t* notices) {
    return guarded([&] {
        if (notices != nullptr) *notices = 0;
        TumbleClient& handle = required(client, "client");
        const Duration duration = from_seconds(checked_seconds(seconds, "seconds"));
        handle.notices.clear();
        handle.json.clear();
        handle.network.run_for(duration);
        handle.predictor->update();
        for (const predict::PredictedEvent& event : handle.predictor->events()) handle.notices.add_predicted(event);
        if (handle.memory != handle.predictor->memory()) handle.memory = handle.predictor->memory();
        if (notices != nullptr) *notices = static_cast<uint32_t>(handle.notices.size());
    });
}

TumbleStatus tumble_get_notice(const TumbleClient* client, uint32_t index, TumbleNotice* notice) {
    return guarded([&] {
        const Notices& notices = required(client, "client").notices;
        const std::size_t size = stated_size(notice, "notice");
        if (index >= notices.size()) {
            throw Failure{TUMBLE_NOT_FOUND, "the last poll gave " + std::to_string(notices.size()) + " notices"};
        }
        write_record(notices.at(index), notice, size);
    });
}

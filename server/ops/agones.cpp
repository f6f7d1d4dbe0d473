#include "server/ops/agones.hpp"

#include "protocol/json/document.hpp"
#include "protocol/message/text.hpp"

namespace tumble::server {
namespace {

constexpr Duration health_interval = std::chrono::seconds(2);
constexpr Duration retry_interval = std::chrono::milliseconds(500);
constexpr Duration rooms_retry_interval = std::chrono::seconds(2);
constexpr Duration player_poll_interval = std::chrono::milliseconds(200);

/// How long a server that is about to exit tries to tell the sidecar.
constexpr Duration shutdown_timeout = std::chrono::seconds(2);

/// Kubernetes keeps no object over 1.5 MiB.
constexpr std::size_t max_game_server_bytes = 2 << 20;

/// The sidecar refuses an empty body.
LocalCall signal_call(const char* path) { return {.method = "POST", .path = path, .body = "{}"}; }

constexpr const char* rooms_path = "/v1beta1/counters/rooms";

/// The sidecar's 64-bit integers are strings.
LocalCall rooms_patch(const std::string& key, std::int64_t value) {
    return {.method = "PATCH", .path = rooms_path, .body = "{\"" + key + "\":\"" + std::to_string(value) + "\"}"};
}

/// Follows a path of keys through nested objects. Null unless the path ends at a value of the given kind.
const json::Value* find_path(const json::Value* value, std::initializer_list<std::string_view> keys, json::Kind kind) {
    for (const std::string_view key : keys) {
        value = value != nullptr && value->kind() == json::Kind::Object ? value->find(key) : nullptr;
    }
    return value != nullptr && value->kind() == kind ? value : nullptr;
}

std::string text_at_path(const json::Value* value, std::initializer_list<std::string_view> keys) {
    const json::Value* text = find_path(value, keys, json::Kind::String);
    return text != nullptr ? std::string(text->string()) : "";
}

/// Reads a counter's count or capacity. The sidecar may leave out one that is 0.
std::optional<std::int64_t> amount_in(const json::Value& counter, std::string_view key) {
    if (counter.kind() != json::Kind::Object) return {};
    if (counter.find(key) == nullptr) return 0;
    const std::optional<std::int64_t> amount = parse_number<std::int64_t>(text_at_path(&counter, {key}));
    return amount >= 0 ? amount : std::nullopt;
}

/// Every HOST:PORT of a GameServer: its address and its node's other IP addresses, combined with each of its ports.
std::vector<std::string> public_addresses_in(const json::Value& game_server) {
    std::set<std::string> hosts{text_at_path(&game_server, {"status", "address"})};
    if (const json::Value* others = find_path(&game_server, {"status", "addresses"}, json::Kind::Array)) {
        for (const json::Value& other : *others) {
            if (std::string ip = text_at_path(&other, {"address"}); netcode::Address::parse(ip))
                hosts.insert(std::move(ip));
        }
    }
    hosts.erase("");
    std::set<std::string> addresses;
    const json::Value* ports = find_path(&game_server, {"status", "ports"}, json::Kind::Array);
    if (ports == nullptr) return {};
    for (const json::Value& entry : *ports) {
        const json::Value* port = find_path(&entry, {"port"}, json::Kind::Unsigned);
        if (port == nullptr || port->whole() == 0) continue;
        for (const std::string& host : hosts) {
            addresses.insert((host.find(':') != host.npos ? '[' + host + "]:" : host + ':') +
                             std::to_string(port->whole()));
        }
    }
    return {addresses.begin(), addresses.end()};
}

}  // namespace

void Agones::update(Time now) {
    now_ = now;
    if (context_.lifecycle.closing() && shutdown_deadline_ == Time::max()) {
        ending_ = true;
        shutdown_deadline_ = now + shutdown_timeout;
    }
    if (health_.idle(now)) {
        health_.next_call_at = now + health_interval;
        if (context_.lifecycle.healthy())
            start_call(health_, signal_call("/health"), Refused::GoOn, [](const std::string&) {});
    }
    if (now < fetch_at_ && watch_.idle(now)) watch();
    if (rooms_.update(context_.host.worlds().size(), now)) rooms_stale_ = true;
    if (now >= next_player_poll_) poll_players();
    send_next_update();
}

void Agones::send_next_update() {
    if (!updates_.idle(now_) || shut_down_) return;
    const bool admitting = context_.host.players().admitting;
    const bool rooms_open = has_rooms_ && !rooms_closed_ && now_ >= rooms_retry_at_;
    if (ending_) {
        start_call(updates_, signal_call("/shutdown"), Refused::TryAgain,
                   [this](const std::string&) { shut_down_ = true; });
    } else if (now_ >= fetch_at_) {
        fetch_game_server();
    } else if (rooms_open && !admitting) {
        close_rooms();
    } else if (rooms_open && rooms_stale_) {
        read_rooms();
    } else if (!ready_ && admitting && may_become_ready()) {
        start_call(updates_, signal_call("/ready"), Refused::TryAgain, [this](const std::string&) {
            ready_ = true;
            context_.lifecycle.set_started();
        });
    } else if (!unreported_.empty()) {
        const std::uint64_t id = unreported_.front();
        unreported_.pop_front();
        report_player(id);
    }
}

void Agones::fetch_game_server() {
    start_call(updates_, {.method = "GET", .path = "/gameserver"}, Refused::TryAgain,
               [this, lines = watched_lines_](const std::string& body) {
                   fetch_at_ = Time::max();
                   // What the watch has said meanwhile may be newer.
                   if (lines == watched_lines_) handle_game_server(body, false);
               });
}

bool Agones::may_become_ready() const {
    // In these states the GameServer has yet to be given its address.
    const bool placed = state_ != "PortAllocation" && state_ != "Creating" && state_ != "Starting";
    return placed && context_.lifecycle.reachable();
}

/// Unlike the GameServer, this route includes the changes that the sidecar has yet to pass on to Kubernetes.
void Agones::read_rooms() {
    rooms_stale_ = false;
    start_call(updates_, {.method = "GET", .path = rooms_path}, Refused::Recount,
               std::bind_front(&Agones::correct_rooms, this));
}

void Agones::correct_rooms(const std::string& counter) {
    const Result<json::Document> document = json::Document::parse(counter);
    const std::optional<std::int64_t> count = document ? amount_in(document->root(), "count") : std::nullopt;
    const std::optional<std::int64_t> capacity = document ? amount_in(document->root(), "capacity") : std::nullopt;
    if (!count || !capacity) {
        context_.log(LogLevel::Warning, "Agones: expected a counter, and got " + quote(counter));
        return recount_later();
    }
    const std::int64_t difference = rooms_.reconcile(*count, *capacity, now_);
    if (difference == 0) return;
    start_call(updates_, rooms_patch("countDiff", difference), Refused::Recount,
               [this](const std::string&) { rooms_.confirm(); });
}

void Agones::recount_later() {
    rooms_stale_ = true;
    rooms_retry_at_ = now_ + rooms_retry_interval;
}

/// With no capacity, no allocation that asks for a room matches this server.
void Agones::close_rooms() {
    start_call(updates_, rooms_patch("capacity", 0), Refused::Recount,
               [this](const std::string&) { rooms_closed_ = true; });
}

void Agones::report_player(std::uint64_t id) {
    const bool listed = reported_players_.contains(id);
    start_call(updates_,
               {.method = "POST",
                .path = listed ? "/v1beta1/lists/players:removeValue" : "/v1beta1/lists/players:addValue",
                .body = R"({"value":")" + std::to_string(id) + "\"}"},
               Refused::GoOn, [this, id](const std::string&) {
                   if (reported_players_.erase(id) == 0) reported_players_.insert(id);
               });
}

void Agones::poll_players() {
    next_player_poll_ = now_ + player_poll_interval;
    end_if_unused();
    if (!unreported_.empty() || updates_.busy) return;
    std::vector<std::uint64_t> present = context_.host.client_ids();
    std::ranges::sort(present);
    std::ranges::set_difference(reported_players_, present, std::back_inserter(unreported_));
    std::ranges::set_difference(present, reported_players_, std::back_inserter(unreported_));
}

void Agones::end_if_unused() {
    if (context_.host.players().size() > 0) last_occupied_ = now_;
    if (!allocation_ || ending_ || now_ - last_occupied_ <= from_seconds(settings_.empty_seconds)) return;
    const bool had_players = allocation_->had_players || context_.host.counters().admissions > allocation_->admissions;
    if (!had_players && now_ - allocation_->time < from_seconds(settings_.wait_seconds)) return;
    // The players of a match that has reserved a room are still to come.
    if (had_players && rooms_.has_reservations(now_)) return;
    context_.log(LogLevel::Info, std::string("Agones: asking to be shut down, as ") +
                                     (had_players ? "the players have gone" : "no player came"));
    context_.host.drain();
    ending_ = true;
}

void Agones::watch() {
    watch_.busy = true;
    partial_line_.clear();
    // The watch may miss a change from before it opens, so the GameServer is fetched again.
    fetch_at_ = std::min(fetch_at_, now_ + retry_interval);
    context_.call({.port = settings_.port,
                   .method = "GET",
                   .path = "/watch/gameserver",
                   .endless = true,
                   .on_body = [this](std::string_view piece) { handle_watch_data(piece); },
                   .on_end =
                       [this](const Result<unsigned>& /*status*/) {
                           context_.log(LogLevel::Debug, "Agones: the watch ended, and will be opened again");
                           watch_ = {.next_call_at = now_ + retry_interval};
                       }});
}

void Agones::handle_watch_data(std::string_view piece) {
    for (std::size_t end = piece.find('\n'); end != piece.npos; end = piece.find('\n')) {
        partial_line_ += piece.substr(0, end);
        piece.remove_prefix(end + 1);
        ++watched_lines_;
        if (const std::string line = std::exchange(partial_line_, {}); !line.empty()) handle_game_server(line, true);
    }
    if (partial_line_.size() < max_game_server_bytes) partial_line_ += piece;
}

void Agones::handle_game_server(std::string_view text, bool watched) {
    const Result<json::Document> document = json::Document::parse(std::string(text));
    const json::Value* game_server = document ? &document->root() : nullptr;
    if (watched) game_server = find_path(game_server, {"result"}, json::Kind::Object);
    if (find_path(game_server, {"status"}, json::Kind::Object) == nullptr) {
        return context_.log(LogLevel::Warning, "Agones: expected a GameServer, and got " + quote(text));
    }
    if (std::vector<std::string> addresses = public_addresses_in(*game_server);
        !addresses.empty() && addresses != addresses_) {
        addresses_ = std::move(addresses);
        context_.addresses_changed(addresses_);
    }
    if (std::string state = text_at_path(game_server, {"status", "state"}); state != state_) {
        state_ = std::move(state);
        context_.log(LogLevel::Info, "Agones: the server's state is " + quote(state_));
    }
    has_rooms_ = find_path(game_server, {"status", "counters", "rooms"}, json::Kind::Object) != nullptr;
    rooms_stale_ = true;
    if (state_ == "Shutdown") context_.host.drain();
    handle_allocation(*game_server);
}

void Agones::handle_allocation(const json::Value& game_server) {
    if (state_ != "Allocated") return allocation_.reset();
    std::string stamp = text_at_path(&game_server, {"object_meta", "annotations", "agones.dev/last-allocated"});
    if (allocation_ && allocation_->stamp == stamp) return;
    // Players can connect before the first allocation is seen. At a later allocation, any players who are present
    // belong to an earlier match.
    const bool had_players = !allocation_ && context_.host.players().size() > 0;
    allocation_ = {std::move(stamp), now_, context_.host.counters().admissions, had_players};
}

void Agones::start_call(CallSlot& slot, LocalCall call, Refused refused, std::function<void(const std::string&)> done) {
    slot.busy = true;
    const auto body = std::make_shared<std::string>();
    call.port = settings_.port;
    call.on_body = [body](std::string_view piece) {
        if (body->size() < max_game_server_bytes) *body += piece;
    };
    call.on_end = [this, &slot, refused, body, what = call.method + ' ' + call.path,
                   done = std::move(done)](const Result<unsigned>& status) {
        slot.busy = false;
        log_connectivity(status);
        if (status && *status != 200) {
            context_.log(LogLevel::Warning,
                         "Agones: " + what + " got " + std::to_string(*status) + ": " + quote(*body));
        }
        if (status && (*status == 200 || refused == Refused::GoOn)) {
            done(*body);
            send_next_update();
        } else if (refused == Refused::Recount) {
            recount_later();
        } else {
            slot.next_call_at = now_ + retry_interval;
        }
    };
    context_.call(std::move(call));
}

void Agones::log_connectivity(const Result<unsigned>& status) {
    if (std::exchange(unreachable_, !status) == !status) return;
    const std::string sidecar = "Agones: the sidecar on port " + std::to_string(settings_.port);
    if (status) return context_.log(LogLevel::Info, sidecar + " answers");
    context_.log(LogLevel::Warning, sidecar + " does not answer, so calls are tried again: " + status.error().message);
}

}  // namespace tumble::server

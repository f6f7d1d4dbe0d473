#include "server/ops/agones.hpp"

#include "protocol/json/document.hpp"
#include "protocol/message/text.hpp"

namespace tumble::server {
namespace {

constexpr Duration health_interval = std::chrono::seconds(2);
constexpr Duration retry_interval = std::chrono::milliseconds(500);
constexpr Duration survey_interval = std::chrono::milliseconds(200);

/// How long a server that is about to exit tries to say so.
constexpr Duration shutdown_patience = std::chrono::seconds(2);

/// Kubernetes keeps no object over 1.5 MiB.
constexpr std::size_t max_description_bytes = 2 << 20;

/// The sidecar refuses an empty body.
LocalCall signal_call(const char* path) { return {.method = "POST", .path = path, .body = "{}"}; }

/// Null unless each key leads on from an object, and the last to a value of that kind.
const json::Value* dig(const json::Value* value, std::initializer_list<std::string_view> keys, json::Kind kind) {
    for (const std::string_view key : keys) {
        value = value != nullptr && value->kind() == json::Kind::Object ? value->find(key) : nullptr;
    }
    return value != nullptr && value->kind() == kind ? value : nullptr;
}

std::string dig_text(const json::Value* value, std::initializer_list<std::string_view> keys) {
    const json::Value* text = dig(value, keys, json::Kind::String);
    return text != nullptr ? std::string(text->string()) : "";
}

/// Its address and its node's other IP addresses, with each of its ports.
std::vector<std::string> places_of(const json::Value& game_server) {
    std::set<std::string> hosts{dig_text(&game_server, {"status", "address"})};
    if (const json::Value* others = dig(&game_server, {"status", "addresses"}, json::Kind::Array)) {
        for (const json::Value& other : *others) {
            if (std::string ip = dig_text(&other, {"address"}); netcode::Address::parse(ip))
                hosts.insert(std::move(ip));
        }
    }
    hosts.erase("");
    std::set<std::string> places;
    const json::Value* ports = dig(&game_server, {"status", "ports"}, json::Kind::Array);
    if (ports == nullptr) return {};
    for (const json::Value& entry : *ports) {
        const json::Value* port = dig(&entry, {"port"}, json::Kind::Unsigned);
        if (port == nullptr || port->whole() == 0) continue;
        for (const std::string& host : hosts) {
            places.insert((host.find(':') != host.npos ? '[' + host + "]:" : host + ':') +
                          std::to_string(port->whole()));
        }
    }
    return {places.begin(), places.end()};
}

}  // namespace

void Agones::update(Time now) {
    now_ = now;
    if (context_.lifecycle.closing() && give_up_ == Time::max()) {
        ending_ = true;
        give_up_ = now + shutdown_patience;
    }
    if (health_.free(now)) {
        health_.rests_until = now + health_interval;
        if (context_.lifecycle.healthy())
            ask(health_, signal_call("/health"), Refused::GoOn, [](const std::string&) {});
    }
    if (now < describe_at_ && watch_.free(now)) watch();
    if (now >= next_survey_) survey();
    run_errand();
}

void Agones::run_errand() {
    if (!errands_.free(now_) || shut_down_) return;
    const std::size_t rooms = context_.host.worlds().size();
    if (ending_) {
        ask(errands_, signal_call("/shutdown"), Refused::TryAgain, [this](const std::string&) { shut_down_ = true; });
    } else if (now_ >= describe_at_) {
        describe();
    } else if (!ready_ && context_.host.players().admitting) {
        ask(errands_, signal_call("/ready"), Refused::TryAgain, [this](const std::string&) {
            ready_ = true;
            context_.lifecycle.set_started();
        });
    } else if (reported_rooms_ != rooms) {
        // The sidecar's 64-bit integers are strings.
        ask(errands_,
            {.method = "PATCH",
             .path = "/v1beta1/counters/rooms",
             .body = R"({"count":")" + std::to_string(rooms) + "\"}"},
            Refused::GoOn, [this, rooms](const std::string&) { reported_rooms_ = rooms; });
    } else if (!unreported_.empty()) {
        const std::uint64_t id = unreported_.front();
        unreported_.pop_front();
        report_player(id);
    }
}

void Agones::describe() {
    ask(errands_, {.method = "GET", .path = "/gameserver"}, Refused::TryAgain,
        [this, lines = watched_lines_](const std::string& body) {
            describe_at_ = Time::max();
            // What the watch has said meanwhile may be newer.
            if (lines == watched_lines_) take_description(body, false);
        });
}

void Agones::report_player(std::uint64_t id) {
    const bool listed = reported_players_.contains(id);
    ask(errands_,
        {.method = "POST",
         .path = listed ? "/v1beta1/lists/players:removeValue" : "/v1beta1/lists/players:addValue",
         .body = R"({"value":")" + std::to_string(id) + "\"}"},
        Refused::GoOn, [this, id](const std::string&) {
            if (reported_players_.erase(id) == 0) reported_players_.insert(id);
        });
}

void Agones::survey() {
    next_survey_ = now_ + survey_interval;
    end_if_unused();
    if (!unreported_.empty() || errands_.busy) return;
    std::vector<std::uint64_t> present = context_.host.client_ids();
    std::ranges::sort(present);
    std::ranges::set_difference(reported_players_, present, std::back_inserter(unreported_));
    std::ranges::set_difference(present, reported_players_, std::back_inserter(unreported_));
}

void Agones::end_if_unused() {
    if (context_.host.players().size() > 0) occupied_ = now_;
    if (!allocation_ || ending_ || now_ - occupied_ <= from_seconds(settings_.empty_seconds)) return;
    const bool attended = allocation_->attended || context_.host.counters().admissions > allocation_->admissions;
    if (!attended && now_ - allocation_->time < from_seconds(settings_.wait_seconds)) return;
    context_.log(LogLevel::Info, std::string("Agones: asking to be shut down, as ") +
                                     (attended ? "the players have gone" : "no player came"));
    context_.host.drain();
    ending_ = true;
}

void Agones::watch() {
    watch_.busy = true;
    watched_.clear();
    // A change from before the watch opens may not be in it.
    describe_at_ = std::min(describe_at_, now_ + retry_interval);
    context_.call({.port = settings_.port,
                   .method = "GET",
                   .path = "/watch/gameserver",
                   .endless = true,
                   .on_body = [this](std::string_view piece) { take_watched(piece); },
                   .on_end =
                       [this](const Result<unsigned>& /*status*/) {
                           context_.log(LogLevel::Debug, "Agones: the watch ended, and will be opened again");
                           watch_ = {.rests_until = now_ + retry_interval};
                       }});
}

void Agones::take_watched(std::string_view piece) {
    for (std::size_t end = piece.find('\n'); end != piece.npos; end = piece.find('\n')) {
        watched_ += piece.substr(0, end);
        piece.remove_prefix(end + 1);
        ++watched_lines_;
        if (const std::string line = std::exchange(watched_, {}); !line.empty()) take_description(line, true);
    }
    if (watched_.size() < max_description_bytes) watched_ += piece;
}

void Agones::take_description(std::string_view text, bool watched) {
    const Result<json::Document> document = json::Document::parse(std::string(text));
    const json::Value* game_server = document ? &document->root() : nullptr;
    if (watched) game_server = dig(game_server, {"result"}, json::Kind::Object);
    if (dig(game_server, {"status"}, json::Kind::Object) == nullptr) {
        return context_.log(LogLevel::Warning, "Agones: expected a GameServer, and got " + quote(text));
    }
    if (std::vector<std::string> places = places_of(*game_server); !places.empty() && places != places_) {
        places_ = std::move(places);
        context_.moved(places_);
    }
    if (std::string state = dig_text(game_server, {"status", "state"}); state != state_) {
        state_ = std::move(state);
        context_.log(LogLevel::Info, "Agones: the server's state is " + quote(state_));
    }
    if (state_ == "Shutdown") context_.host.drain();
    take_allocation(*game_server);
}

void Agones::take_allocation(const json::Value& game_server) {
    if (state_ != "Allocated") return allocation_.reset();
    std::string stamp = dig_text(&game_server, {"object_meta", "annotations", "agones.dev/last-allocated"});
    if (allocation_ && allocation_->stamp == stamp) return;
    // Players can outrun the news of a first allocation. At a later one, those present belong to an earlier match.
    const bool attended = !allocation_ && context_.host.players().size() > 0;
    allocation_ = {std::move(stamp), now_, context_.host.counters().admissions, attended};
}

void Agones::ask(Lane& lane, LocalCall call, Refused refused, std::function<void(const std::string&)> done) {
    lane.busy = true;
    const auto body = std::make_shared<std::string>();
    call.port = settings_.port;
    call.on_body = [body](std::string_view piece) {
        if (body->size() < max_description_bytes) *body += piece;
    };
    call.on_end = [this, &lane, refused, body, what = call.method + ' ' + call.path,
                   done = std::move(done)](const Result<unsigned>& status) {
        lane.busy = false;
        note_reach(status);
        if (status && *status != 200) {
            context_.log(LogLevel::Warning,
                         "Agones: " + what + " got " + std::to_string(*status) + ": " + quote(*body));
        }
        if (status && (*status == 200 || refused == Refused::GoOn)) {
            done(*body);
            run_errand();
        } else {
            lane.rests_until = now_ + retry_interval;
        }
    };
    context_.call(std::move(call));
}

void Agones::note_reach(const Result<unsigned>& status) {
    if (std::exchange(unreachable_, !status) == !status) return;
    const std::string sidecar = "Agones: the sidecar on port " + std::to_string(settings_.port);
    if (status) return context_.log(LogLevel::Info, sidecar + " answers");
    context_.log(LogLevel::Warning, sidecar + " does not answer, so calls are tried again: " + status.error().message);
}

}  // namespace tumble::server

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

#include "client-sample/console/display.hpp"
#include "client-sample/console/frontend.hpp"
#include "client-sample/console/words.hpp"
#include "protocol/message/descriptions.hpp"
#include "protocol/message/text.hpp"

namespace tumble::console {
namespace {

/// A busy world would scroll everything else away, so only this many events a second are shown of others' bodies.
constexpr int max_events_per_second = 4;
constexpr double min_contact_speed = 0.5;  ///< In m/s. Slower contacts of others' bodies are not shown.

template <class Number>
Result<Number> parse_whole(std::string_view word, std::string_view what) {
    if (const std::optional<Number> number = parse_number<Number>(word)) return *number;
    return fail(quote(word) + " is not " + std::string(what));
}

class TextFrontend final : public Frontend {
public:
    TextFrontend(Client& client, RequestTracker& requests, Terminal& terminal, bool observe)
        : client_(client), requests_(requests), terminal_(terminal), observe_(observe) {
        client.on.event = [this](const Event& event) { show_event(event); };
        client.on.control_event = [this](const ControlEvent& event) { show_event(event); };
        client.on.value = [this](const KeyValue& entry) { show_update(value_text(entry)); };
        client.on.message = [this](const Custom& message) { show_update(message_text(message)); };
        client.on.statistics = [this](const Statistics& now) { terminal_.print(statistics_text(client_, now)); };
        client.on.clients = [this](const ClientList& list) { terminal_.print(client_table(list)); };
        client.on.status = [this](const WorldStatus& status) { terminal_.print(status_text(status)); };
        client.on.worlds = [this](const WorldList& list) {
            for (const WorldInfo& world : list.worlds) terminal_.print(world_text(world));
        };
    }

    void take_line(const Result<std::string>& line) override {
        const Result<void> taken = line.and_then([this](const std::string& text) { return run(text); });
        if (!taken) say("error: " + taken.error().message);
    }

    void show_joined(const WorldInfo& world) override {
        terminal_.print("Joined " + world_text(world) + value_table(client_.replica()) +
                        "Type \"help\" for the commands.\n");
    }

    void show_result(RequestId request, const CommandResult& result) override {
        const auto noted = effects_.extract(request);
        const Effect effect = noted ? noted.mapped() : Effect::None;
        if (!result.ok()) return say("refused: " + result.error);
        // A piped `list` or `show` that follows must see what this did.
        if (effect == Effect::Edit) requests_.await_state(result.tick + 1);
        if (effect == Effect::Steps) requests_.await_state(result.tick);
        if (effect == Effect::Query) return terminal_.print(answer_text(client_.replica(), result));
        if (result.joint != JointId::None) return say("added " + name_of(client_.replica(), result.joint));
        say(result.body == BodyId::None ? "ok" : "spawned " + name_of(client_.replica(), result.body));
    }

private:
    enum class EventFilter : std::uint8_t { All, Mine, Off };

    /// An Edit shows in the state after its result's tick, and Steps in the state of that tick.
    enum class Effect : std::uint8_t { None, Query, Edit, Steps };

    /// A command that the console handles itself, as opposed to a Command for the world.
    struct BuiltinCommand {
        std::string_view name;
        std::string_view needs;  ///< What must follow it, if anything.
        Result<void> (*run)(TextFrontend& frontend, const Words& words);
        bool takes_text = false;  ///< Its third word is all the rest of the line.
    };

    static const std::array<BuiltinCommand, 23> builtins;

    void say(std::string_view text) { terminal_.print(escape(text) + '\n'); }

    Result<void> print(std::string_view lines) {
        terminal_.print(lines);
        return {};
    }

    void show_update(std::string_view line) {
        if (event_filter_ != EventFilter::Off)
            terminal_.print('[' + std::to_string(client_.replica().tick()) + "] " + std::string(line));
    }

    Result<void> send(Result<Request> request) {
        if (!request) return tl::unexpected(request.error());
        const auto* command = std::get_if<Command>(&*request);
        Effect effect = std::holds_alternative<Custom>(*request) ? Effect::Edit : Effect::None;
        if (command != nullptr) effect = answer_to(*command) == Answer::None ? Effect::Edit : Effect::Query;
        effects_.emplace(requests_.send(std::move(*request)), effect);
        return {};
    }

    Result<void> run(std::string_view line) {
        const Words words = split_words(line);
        if (words.empty()) return {};
        json::Label ignored;
        if (words[0].starts_with('{')) return send(parse_json_request(line, ignored));

        std::vector known(reflect::member_names<Command>.begin(), reflect::member_names<Command>.end());
        if (std::ranges::count(known, words[0]) > 0) return send(parse_command(words));
        for (const BuiltinCommand& builtin : builtins) {
            known.push_back(builtin.name);
            if (builtin.name != words[0]) continue;
            if (!builtin.needs.empty() && words.size() < 2)
                return fail(words[0] + " needs " + std::string(builtin.needs));
            return builtin.run(*this, builtin.takes_text ? split_words(line, 3) : words);
        }
        return fail(describe_unknown("command", words[0], known));
    }

    Result<void> show(const std::string& name) {
        const ReplicaBody* body = client_.replica().find(name);
        return body ? print(body_details(client_, *body)) : fail("no body named " + quote(name));
    }

    Result<void> choose_event_filter(std::string_view word) {
        constexpr auto filters = reflect::choices("all", "mine", "off");
        const auto* found = std::ranges::find(filters, word);
        if (found == filters.end()) return fail(describe_unknown("filter", word, filters));
        event_filter_ = static_cast<EventFilter>(found - filters.begin());
        return print("ok\n");
    }

    Result<void> create(const Words& words) {
        return parse_creation(words[1], words[2]).map([&](const MatchOptions& options) {
            client_.create_match(options);
        });
    }

    Result<void> join(const std::string& name) {
        client_.join({.name = name, .observe = observe_});
        return {};
    }

    Result<void> wait(std::string_view word) {
        const std::optional<double> seconds = parse_number<double>(word);
        if (!seconds || !std::isfinite(*seconds)) return fail(quote(word) + " is not a number of seconds");
        return send(Wait{*seconds});
    }

    Result<void> kick(const Words& words) {
        return parse_whole<std::uint64_t>(words[1], "a player's number").map([&](std::uint64_t player) {
            client_.kick(PlayerId{player}, words[2]);
        });
    }

    /// `step` may be followed by a number of ticks, and any other action by a world's name.
    template <WorldAction action>
    static Result<void> control(TextFrontend& frontend, const Words& words) {
        ControlWorld control{frontend.client_.replica().world().name, action};
        if (words.size() > 1 && action == WorldAction::Step) {
            const auto ticks = parse_whole<std::uint32_t>(words[1], "a number of ticks");
            if (!ticks) return tl::unexpected(ticks.error());
            control.ticks = *ticks;
        } else if (words.size() > 1) {
            control.name = words[1];
        }
        const bool is_joined = control.name == frontend.client_.replica().world().name;
        const RequestId sent = frontend.client_.control_world(std::move(control));
        if (is_joined && (action == WorldAction::Step || action == WorldAction::Pause))
            frontend.effects_.emplace(sent, Effect::Steps);
        if (is_joined && action == WorldAction::Resume) frontend.effects_.emplace(sent, Effect::Edit);
        return {};
    }

    [[nodiscard]] bool is_mine(BodyId id) const {
        const ReplicaBody* body = client_.replica().find(id);
        return body && body->info.owner == client_.player();
    }

    /// Rate-limits the events of others' bodies. Once a second it prints how many were left out.
    bool passes_rate_limit(const Event& event) {
        const bool gentle = event.kind == EventKind::ContactBegin && event.speed < min_contact_speed;
        if (gentle || event.kind == EventKind::ContactEnd) return false;
        return passes_rate_limit(event.tick);
    }

    bool passes_rate_limit(Tick tick) {
        const auto second = static_cast<Tick>(static_cast<double>(tick) / client_.replica().world().settings.tick_rate);
        if (std::exchange(second_, second) != second) {
            if (events_this_second_ > max_events_per_second)
                say("... and " + std::to_string(events_this_second_ - max_events_per_second) + " more");
            events_this_second_ = 0;
        }
        return ++events_this_second_ <= max_events_per_second;
    }

    void show_event(const Event& event) {
        if (event_filter_ == EventFilter::Off) return;
        if (is_mine(event.a) || is_mine(event.b) || (event_filter_ == EventFilter::All && passes_rate_limit(event))) {
            terminal_.print(event_text(client_.replica(), event));
        }
    }

    void show_event(const ControlEvent& event) {
        if (event_filter_ == EventFilter::Off) return;
        if (is_mine(event.body) || (event_filter_ == EventFilter::All && passes_rate_limit(event.tick))) {
            terminal_.print(event_text(client_.replica(), event));
        }
    }

    Client& client_;
    RequestTracker& requests_;
    Terminal& terminal_;
    bool observe_;
    std::unordered_map<RequestId, Effect> effects_;  ///< Of the requests that are not yet answered.
    EventFilter event_filter_ = EventFilter::All;
    Tick second_ = 0;
    int events_this_second_ = 0;  ///< The events of others' bodies in `second_`, whether shown or not.
};

/// Discards a request's id. The answer comes later, through a handler.
Result<void> await_answer(RequestId /*request*/) { return {}; }

Result<void> quit(Terminal& terminal) {
    terminal.quit();
    return {};
}

const std::array<TextFrontend::BuiltinCommand, 23> TextFrontend::builtins{{
    {"help", "", [](TextFrontend& frontend, const Words& words) { return frontend.print(help_text(words.back())); }},
    {"list", "", [](TextFrontend& frontend, const Words&) { return frontend.print(body_table(frontend.client_)); }},
    {"joints", "", [](TextFrontend& frontend, const Words&) { return frontend.print(joint_table(frontend.client_)); }},
    {"values", "",
     [](TextFrontend& frontend, const Words&) { return frontend.print(value_table(frontend.client_.replica())); }},
    {"say", "a topic",
     [](TextFrontend& frontend, const Words& words) { return frontend.send(Custom{words[1], words[2]}); }, true},
    {"input", "", [](TextFrontend& frontend, const Words& words) { return frontend.send(parse_input(words)); }},
    {"wait", "a number of seconds", [](TextFrontend& frontend, const Words& words) { return frontend.wait(words[1]); }},
    {"show", "a body's name", [](TextFrontend& frontend, const Words& words) { return frontend.show(words[1]); }},
    {"events", "all, mine or off",
     [](TextFrontend& frontend, const Words& words) { return frontend.choose_event_filter(words[1]); }},
    {"stats", "", [](TextFrontend& frontend, const Words&) { return await_answer(frontend.client_.get_statistics()); }},
    {"worlds", "", [](TextFrontend& frontend, const Words&) { return await_answer(frontend.client_.list_worlds()); }},
    {"create", "a name", [](TextFrontend& frontend, const Words& words) { return frontend.create(words); }, true},
    {"join", "a name", [](TextFrontend& frontend, const Words& words) { return frontend.join(words[1]); }},
    {"clients", "", [](TextFrontend& frontend, const Words&) { return await_answer(frontend.client_.list_clients()); }},
    {"kick", "a player's number", [](TextFrontend& frontend, const Words& words) { return frontend.kick(words); },
     true},
    {"pause", "", control<WorldAction::Pause>},
    {"resume", "", control<WorldAction::Resume>},
    {"step", "", control<WorldAction::Step>},
    {"reset", "", control<WorldAction::Reset>},
    {"reload", "", control<WorldAction::Reload>},
    {"delete", "a world's name", control<WorldAction::Delete>},
    {"quit", "", [](TextFrontend& frontend, const Words&) { return quit(frontend.terminal_); }},
    {"exit", "", [](TextFrontend& frontend, const Words&) { return quit(frontend.terminal_); }},
}};

}  // namespace

std::unique_ptr<Frontend> make_text_frontend(Client& client, RequestTracker& requests, Terminal& terminal,
                                             bool observe) {
    return std::make_unique<TextFrontend>(client, requests, terminal, observe);
}

}  // namespace tumble::console

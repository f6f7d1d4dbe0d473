#include <algorithm>
#include <array>
#include <unordered_set>

#include "client-sample/console/display.hpp"
#include "client-sample/console/front.hpp"
#include "client-sample/console/words.hpp"
#include "protocol/message/descriptions.hpp"
#include "protocol/message/text.hpp"

namespace tumble::console {
namespace {

/// A busy world would scroll everything else away, so others' events are thinned to this many a second.
constexpr int feed_rate = 4;
constexpr double least_feed_speed = 0.5;  ///< m/s

template <class Number>
Result<Number> parse_whole(std::string_view word, std::string_view what) {
    if (const std::optional<Number> number = parse_number<Number>(word)) return *number;
    return fail(quote(word) + " is not " + std::string(what));
}

class TextFront final : public Front {
public:
    TextFront(Client& client, Terminal& terminal) : client_(client), terminal_(terminal) {
        client.on.event = [this](const Event& event) { show_event(event); };
        client.on.value = [this](const KeyValue& entry) { show_news(value_text(entry)); };
        client.on.message = [this](const Custom& message) { show_news(message_text(message)); };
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
        const bool query = queries_.erase(request) > 0;
        if (!result.ok()) return say("refused: " + result.error);
        if (query) return terminal_.print(answer_text(client_.replica(), result));
        if (result.joint != JointId::None) return say("added " + name_of(client_.replica(), result.joint));
        say(result.body == BodyId::None ? "ok" : "spawned " + name_of(client_.replica(), result.body));
    }

private:
    enum class Feed : std::uint8_t { All, Mine, Off };

    /// A command of the console's own.
    struct Verb {
        std::string_view name;
        std::string_view needs;  ///< What must follow it, if anything.
        Result<void> (*run)(TextFront& front, const Words& words);
        bool takes_text = false;  ///< Its third word is all the rest of the line.
    };

    static const std::array<Verb, 21> verbs;

    void say(std::string_view text) { terminal_.print(escape(text) + '\n'); }

    Result<void> print(std::string_view lines) {
        terminal_.print(lines);
        return {};
    }

    void show_news(std::string_view line) {
        if (feed_ != Feed::Off)
            terminal_.print('[' + std::to_string(client_.replica().tick()) + "] " + std::string(line));
    }

    Result<void> send(Result<Request> request) {
        if (!request) return tl::unexpected(request.error());
        const auto* command = std::get_if<Command>(&*request);
        const bool query = command != nullptr && answer_to(*command) != Answer::None;
        const RequestId sent = std::visit([&](auto& what) { return client_.send(std::move(what)); }, *request);
        if (query) queries_.insert(sent);
        return {};
    }

    Result<void> run(std::string_view line) {
        const Words words = split_words(line);
        if (words.empty()) return {};
        json::Label ignored;
        if (words[0].starts_with('{')) return send(parse_json_request(line, ignored));

        std::vector known(reflect::member_names<Command>.begin(), reflect::member_names<Command>.end());
        if (std::ranges::count(known, words[0]) > 0) return send(parse_command(words));
        for (const Verb& verb : verbs) {
            known.push_back(verb.name);
            if (verb.name != words[0]) continue;
            if (!verb.needs.empty() && words.size() < 2) return fail(words[0] + " needs " + std::string(verb.needs));
            return verb.run(*this, verb.takes_text ? split_words(line, 3) : words);
        }
        return fail(describe_unknown("command", words[0], known));
    }

    Result<void> show(const std::string& name) {
        const ReplicaBody* body = client_.replica().find(name);
        return body ? print(body_details(client_, *body)) : fail("no body named " + quote(name));
    }

    Result<void> choose_feed(std::string_view word) {
        constexpr auto feeds = reflect::choices("all", "mine", "off");
        const auto* found = std::ranges::find(feeds, word);
        if (found == feeds.end()) return fail(describe_unknown("feed", word, feeds));
        feed_ = static_cast<Feed>(found - feeds.begin());
        return print("ok\n");
    }

    Result<void> create(const Words& words) {
        const auto settings = parse_settings({words.begin() + 2, words.end()});
        if (!settings) return tl::unexpected(settings.error());
        client_.create_world(words[1], *settings);
        return {};
    }

    Result<void> kick(const Words& words) {
        return parse_whole<std::uint64_t>(words[1], "a player's number").map([&](std::uint64_t player) {
            client_.kick(PlayerId{player}, words[2]);
        });
    }

    /// A step may be given a count, and the others a world's name.
    template <WorldAction action>
    static Result<void> control(TextFront& front, const Words& words) {
        ControlWorld control{front.client_.replica().world().name, action};
        if (words.size() > 1 && action == WorldAction::Step) {
            const auto ticks = parse_whole<std::uint32_t>(words[1], "a number of ticks");
            if (!ticks) return tl::unexpected(ticks.error());
            control.ticks = *ticks;
        } else if (words.size() > 1) {
            control.name = words[1];
        }
        front.client_.control_world(std::move(control));
        return {};
    }

    [[nodiscard]] bool is_mine(BodyId id) const {
        const ReplicaBody* body = client_.replica().find(id);
        return body && body->info.owner == client_.player();
    }

    /// Whether another's event fits into the feed. It says how many did not, once a second.
    bool has_room_for(const Event& event) {
        const bool gentle = event.kind == EventKind::ContactBegin && event.speed < least_feed_speed;
        if (gentle || event.kind == EventKind::ContactEnd) return false;
        const auto second =
            static_cast<Tick>(static_cast<double>(event.tick) / client_.replica().world().settings.tick_rate);
        if (std::exchange(second_, second) != second) {
            if (offered_ > feed_rate) say("... and " + std::to_string(offered_ - feed_rate) + " more");
            offered_ = 0;
        }
        return ++offered_ <= feed_rate;
    }

    void show_event(const Event& event) {
        if (feed_ == Feed::Off) return;
        if (is_mine(event.a) || is_mine(event.b) || (feed_ == Feed::All && has_room_for(event))) {
            terminal_.print(event_text(client_.replica(), event));
        }
    }

    Client& client_;
    Terminal& terminal_;
    std::unordered_set<RequestId> queries_;  ///< Those not yet answered.
    Feed feed_ = Feed::All;
    Tick second_ = 0;
    int offered_ = 0;  ///< Others' events in that second.
};

/// For a request, whose answer comes later.
Result<void> asked(RequestId /*request*/) { return {}; }

Result<void> quit(Terminal& terminal) {
    terminal.quit();
    return {};
}

const std::array<TextFront::Verb, 21> TextFront::verbs{{
    {"help", "", [](TextFront& front, const Words& words) { return front.print(help_text(words.back())); }},
    {"list", "", [](TextFront& front, const Words&) { return front.print(body_table(front.client_)); }},
    {"joints", "", [](TextFront& front, const Words&) { return front.print(joint_table(front.client_)); }},
    {"values", "", [](TextFront& front, const Words&) { return front.print(value_table(front.client_.replica())); }},
    {"say", "a topic", [](TextFront& front, const Words& words) { return front.send(Custom{words[1], words[2]}); },
     true},
    {"show", "a body's name", [](TextFront& front, const Words& words) { return front.show(words[1]); }},
    {"events", "all, mine or off", [](TextFront& front, const Words& words) { return front.choose_feed(words[1]); }},
    {"stats", "", [](TextFront& front, const Words&) { return asked(front.client_.get_statistics()); }},
    {"worlds", "", [](TextFront& front, const Words&) { return asked(front.client_.list_worlds()); }},
    {"create", "a name", [](TextFront& front, const Words& words) { return front.create(words); }},
    {"join", "a name", [](TextFront& front, const Words& words) { return asked(front.client_.join({words[1]})); }},
    {"clients", "", [](TextFront& front, const Words&) { return asked(front.client_.list_clients()); }},
    {"kick", "a player's number", [](TextFront& front, const Words& words) { return front.kick(words); }, true},
    {"pause", "", control<WorldAction::Pause>},
    {"resume", "", control<WorldAction::Resume>},
    {"step", "", control<WorldAction::Step>},
    {"reset", "", control<WorldAction::Reset>},
    {"reload", "", control<WorldAction::Reload>},
    {"delete", "a world's name", control<WorldAction::Delete>},
    {"quit", "", [](TextFront& front, const Words&) { return quit(front.terminal_); }},
    {"exit", "", [](TextFront& front, const Words&) { return quit(front.terminal_); }},
}};

}  // namespace

std::unique_ptr<Front> make_text_front(Client& client, Terminal& terminal) {
    return std::make_unique<TextFront>(client, terminal);
}

}  // namespace tumble::console

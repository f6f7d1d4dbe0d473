#include "server/sim/texts.hpp"

#include "protocol/json/document.hpp"
#include "protocol/message/text.hpp"

namespace tumble::server {
namespace {

constexpr std::size_t max_viewing_players = 256;
constexpr std::size_t max_viewing_teams = 16;
constexpr std::size_t max_kick_reason_bytes = 256;
constexpr std::size_t max_control_event_bytes = 256;

Check check_length(std::string_view text, std::size_t most) {
    if (text.size() <= most) return {};
    return Fault{"must be at most " + std::to_string(most) + " bytes, not " + std::to_string(text.size())};
}

Check check_data(std::string_view data, std::size_t most) {
    if (Check fault = check_length(data, most)) return fault;
    return is_text(data) ? Check{} : Fault{"must be UTF-8 with no control characters but tabs and line ends"};
}

}  // namespace

Check check_word(std::string_view word, std::size_t most) {
    if (Check fault = check_length(word, most)) return fault;
    return is_printable(word) ? Check{} : Fault{"must be UTF-8 with no control characters, not " + quote(word)};
}

Check check_key(std::string_view key) { return key.empty() ? Fault{"must not be empty"} : check_word(key); }

Check check_label(std::string_view tag, std::string_view data) {
    if (Check fault = inside("tag", check_word(tag))) return fault;
    return inside("data", check_data(data, max_data_bytes));
}

Check check_value(std::string_view value) { return check_data(value, max_data_bytes); }

Check check_custom(const Custom& message) {
    if (Check fault = inside("topic", check_key(message.topic))) return fault;
    return inside("data", check_data(message.data, max_custom_bytes));
}

Check check_control_event(std::string_view name, std::string_view data) {
    if (Check fault = inside("name", check_key(name))) return fault;
    return inside("data", check_data(data, max_control_event_bytes));
}

Check check_appearance(std::string_view visual, const std::optional<Visibility>& visible_to) {
    if (Check fault = inside("visual", check_word(visual, max_visual_bytes)); fault || !visible_to) return fault;
    if (visible_to->players.size() > max_viewing_players || visible_to->teams.size() > max_viewing_teams) {
        return Fault{"may list at most " + std::to_string(max_viewing_players) + " players and " +
                         std::to_string(max_viewing_teams) + " teams",
                     "visible_to"};
    }
    for (const std::string& team : visible_to->teams) {
        if (Check fault = inside("visible_to.teams", check_key(team))) return fault;
    }
    return {};
}

Check check_params(std::string_view json) {
    if (Check fault = check_length(json, max_params_bytes); fault || json.empty()) return fault;
    const Result<json::Document> document = json::Document::parse(std::string(json));
    if (!document) return Fault{document.error().message};
    return document->root().kind() == json::Kind::Object ? Check{} : Fault{"must be a JSON object"};
}

Check check_params(std::string_view params, std::optional<std::uint64_t> seed) {
    if (seed.value_or(0) > max_seed) return Fault{"must be from 0 to " + std::to_string(max_seed), "seed"};
    return inside("params", check_params(params));
}

Check check_world_name(std::string_view name) {
    constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
    const bool valid = !name.empty() && name.size() <= max_world_name_bytes && name.front() != '.' &&
                       name.find_first_not_of(allowed) == name.npos;
    if (valid) return {};
    return Fault{"must be 1 to 64 of the ASCII letters, the digits and \"-_.\", and not start with a dot"};
}

Check check_kick_reason(std::string_view reason) {
    if (reason.size() <= max_kick_reason_bytes && is_printable(reason)) return {};
    return Fault{"must be at most " + std::to_string(max_kick_reason_bytes) + " bytes of printable UTF-8", "reason"};
}

}  // namespace tumble::server

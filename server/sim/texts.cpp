#include "server/sim/texts.hpp"

#include <algorithm>

#include "protocol/message/text.hpp"
#include "server/sim/simulation.hpp"

namespace tumble::server {
namespace {

Check check_length(std::string_view text, std::size_t most) {
    if (text.size() <= most) return {};
    return Fault{"must be at most " + std::to_string(most) + " bytes, not " + std::to_string(text.size())};
}

Check check_key(std::string_view key) { return key.empty() ? Fault{"must not be empty"} : check_word(key); }

Check check_data(std::string_view data, std::size_t most) {
    if (Check fault = check_length(data, most)) return fault;
    return is_text(data) ? Check{} : Fault{"must be UTF-8 with no control characters but tabs and line ends"};
}

}  // namespace

Check check_word(std::string_view word, std::size_t most) {
    if (Check fault = check_length(word, most)) return fault;
    return is_printable(word) ? Check{} : Fault{"must be UTF-8 with no control characters, not " + quote(word)};
}

Check check_label(std::string_view tag, std::string_view data) {
    if (Check fault = inside("tag", check_word(tag))) return fault;
    return inside("data", check_data(data, max_data_bytes));
}

Check check_custom(const Custom& message) {
    if (Check fault = inside("topic", check_key(message.topic))) return fault;
    return inside("data", check_data(message.data, max_custom_bytes));
}

Check Simulation::run(const SetTag& set, PlayerId issuer, CommandResult& /*result*/) {
    const auto body = find_permitted(set.body, issuer, Access::Edit);
    if (!body) return body.error();
    if (Check fault = check_label(set.tag, {})) return fault;
    if (std::exchange(roster_.edit(*body).tag, set.tag) != set.tag) pending_.labelled.push_back(*body);
    return {};
}

Check Simulation::run(const SetData& set, PlayerId issuer, CommandResult& /*result*/) {
    const auto body = find_permitted(set.body, issuer, Access::Edit);
    if (!body) return body.error();
    if (Check fault = check_label({}, set.data)) return fault;
    if (std::exchange(roster_.edit(*body).data, set.data) != set.data) pending_.labelled.push_back(*body);
    return {};
}

Check Simulation::run(const SetValue& set, PlayerId /*issuer*/, CommandResult& /*result*/) {
    if (Check fault = inside("key", check_key(set.key))) return fault;
    if (Check fault = inside("value", check_data(set.value, max_data_bytes))) return fault;
    const auto held = values_.find(set.key);
    if (held == values_.end() ? set.value.empty() : held->second == set.value) return {};
    if (held == values_.end() && values_.size() >= max_values) {
        return Fault{"the world is at its limit of " + std::to_string(max_values) + " values"};
    }
    put_value(set.key, set.value);
    return {};
}

void Simulation::put_value(const std::string& key, const std::string& value) {
    store_value(values_, key, value);
    std::vector<KeyValue>& changed = pending_.values;
    const auto at = std::ranges::lower_bound(changed, key, {}, &KeyValue::key);
    (at != changed.end() && at->key == key ? at : changed.insert(at, {key}))->value = value;
}

}  // namespace tumble::server

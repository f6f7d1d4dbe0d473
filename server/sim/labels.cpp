// The commands that set a body's tag and data, and the world's values.

#include <algorithm>

#include "server/sim/simulation.hpp"
#include "server/sim/texts.hpp"

namespace tumble::server {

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
    if (Check fault = inside("value", check_value(set.value))) return fault;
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

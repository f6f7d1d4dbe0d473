#include "server/assets/gltf/extras.hpp"

#include <set>

#include "protocol/json/write.hpp"
#include "server/assets/gltf/loose_json.hpp"

namespace tumble::server::gltf {
namespace {

/// The keys of a body and the importer's own, by their folded spellings.
const std::map<std::string, std::string_view>& known_keys() {
    static const auto keys = [] {
        std::map<std::string, std::string_view> all{{"collider", "collider"}, {"prefab", "prefab"}};
        for (const std::string_view name : reflect::field_names<BodyDef>) all[folded_key(name)] = name;
        return all;
    }();
    return keys;
}

bool is_placement_key(std::string_view key) { return key == "position" || key == "rotation"; }

}  // namespace

void Extras::add(const Item& extras) {
    const json::Value* object = extras.value();
    if (auto document = extras.is(json::Kind::String) ? parse_loosely(extras.text()) : std::nullopt)
        object = &parsed_.emplace_back(std::move(*document)).root();
    if (object == nullptr || object->kind() != json::Kind::Object) return;

    std::set<std::string_view> seen;
    for (auto at = object->begin(); at != object->end(); ++at) {
        const std::string_view key = (*at).string();
        const Entry entry{key, &*++at};
        // Exporters keep the names of a mesh's morph targets in "targetNames".
        if (entry.value->kind() == json::Kind::Null || key == "targetNames") continue;
        const auto known = known_keys().find(folded_key(key));
        if (known == known_keys().end()) {
            unknown_[key] = entry;
            continue;
        }
        if (!seen.insert(known->second).second)
            refuse(quote(known_[known->second].key) + " and " + quote(key) + " are the same key");
        known_[known->second] = entry;
    }
}

template <class T>
void Extras::read(std::string_view key, T& out) const {
    const auto entry = known_.find(key);
    if (entry == known_.end()) return;
    if (const Check fault = inside(key, read_loosely(*entry->second.value, out))) refuse(fault->message());
}

bool Extras::has_any(Keys keys) const {
    return std::ranges::any_of(keys, [&](std::string_view key) { return has(key); });
}

void Extras::apply_to(BodyDef& def) const {
    if (known_.empty()) return;
    // It replaces a mass from a physics extension, since a body cannot have both.
    if (has("density")) def.mass.reset();
    reflect::for_each_field<BodyDef>([&](const auto& field) {
        if (!is_placement_key(field.name)) read(field.name, def.*field.member);
    });
}

std::optional<ColliderKind> Extras::collider() const {
    if (!has("collider")) return {};
    static constexpr auto words = reflect::choices("mesh", "hull", "box", "sphere", "capsule", "cylinder", "none");
    auto index = static_cast<std::size_t>(std::ranges::find(words, folded_key(text("collider"))) - words.begin());
    if (index == words.size())
        refuse(inside("collider", json::read_word(*known_.at("collider").value, words, index))->message());
    return static_cast<ColliderKind>(index);
}

Material Extras::material() const {
    Material out;
    read("friction", out.friction);
    read("restitution", out.restitution);
    return out;
}

std::string Extras::text(std::string_view key) const {
    std::string out;
    read(key, out);
    return out;
}

Vec3 Extras::vector(std::string_view key) const {
    Vec3 out;
    read(key, out);
    return out;
}

std::string Extras::json_without(std::string_view key) const {
    std::map<std::string_view, Entry> all = unknown_;
    for (const auto& [name, entry] : known_) {
        if (name != key) all[entry.key] = entry;
    }
    std::string out;
    for (const auto& [name, entry] : all) {
        out += out.empty() ? '{' : ',';
        json::write(out, name);
        out += ':';
        out += json::text_of(*entry.value);
    }
    return out.empty() ? out : out + '}';
}

void Extras::note_unknown(const Node& node, Notes& notes) const {
    for (const auto& [key, entry] : unknown_) notes.add(node, "the extra " + quote(key) + " is not a body key");
    for (const auto& [key, entry] : known_) {
        if (is_placement_key(key)) notes.add(node, "the extra " + quote(key) + " is ignored: the node's own is used");
    }
}

void Extras::note_unused(const Node& node, Keys used, std::string_view reason, Notes& notes) const {
    for (const auto& [key, entry] : known_) {
        if (std::ranges::count(used, key) == 0 && !is_placement_key(key))
            notes.add(node, "the extra " + quote(key) + " is ignored: " + std::string(reason));
    }
}

}  // namespace tumble::server::gltf

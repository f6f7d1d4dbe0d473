#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/assets/gltf/collider.hpp"
#include "server/assets/gltf/notes.hpp"

namespace tumble::server::gltf {

/// A node's custom properties. Those that Tumble knows are looked up by their spelling in a scene file, however the
/// artist spelled them. A bad value is refused with its key.
class Extras {
public:
    using Keys = std::initializer_list<std::string_view>;

    /// Adds an object's `extras`, which replace earlier ones with the same key.
    void add(const Item& extras);

    [[nodiscard]] bool has(std::string_view key) const { return known_.contains(key); }
    [[nodiscard]] bool has_any(Keys keys) const;

    /// Sets every body key that it has, except `position` and `rotation`.
    void apply_to(BodyDef& def) const;
    [[nodiscard]] std::optional<ColliderKind> collider() const;
    [[nodiscard]] Material material() const;
    /// Empty if it lacks the key.
    [[nodiscard]] std::string text(std::string_view key) const;
    [[nodiscard]] Vec3 vector(std::string_view key) const;

    /// All but one key as a JSON object, or an empty string if there are no others.
    [[nodiscard]] std::string json_without(std::string_view key) const;

    /// Notes the artist's own keys, and the keys that apply_to() leaves out.
    void note_unknown(const Node& node, Notes& notes) const;
    /// Notes each known key that is not among `used`, with the reason.
    void note_unused(const Node& node, Keys used, std::string_view reason, Notes& notes) const;

private:
    struct Entry {
        std::string_view key;  ///< As the artist spelled it.
        const json::Value* value;
    };

    template <class T>
    void read(std::string_view key, T& out) const;

    std::map<std::string_view, Entry> known_;
    std::map<std::string_view, Entry> unknown_;
    std::vector<json::Document> parsed_;  ///< Of `extras` that were given as a string.
};

}  // namespace tumble::server::gltf

#pragma once

// The methods of the class TumbleNative. Each is the C function of its name, without the client. It returns what
// that function writes through its last parameter, or null if it fails.

#include <span>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "sdk/godot/native/convert.hpp"

namespace tumble::godot {

struct Native {
    struct Seen {
        TumbleVec3 position;
        TumbleQuat rotation;
        std::uint32_t flags;
        std::uint64_t sweep;  ///< The last call of get_changes that found the body.
    };

    TumbleClient* client = nullptr;
    std::vector<TumbleBody> bodies;
    std::unordered_map<TumbleId, Seen> seen;
    std::uint64_t sweep = 0;
};

struct Arguments {
    std::span<const GDExtensionConstVariantPtr> given;
    Variant null;

    const Variant& operator[](std::size_t i) const {
        return i < given.size() ? *static_cast<const Variant*>(given[i]) : null;
    }
};

/// Calls `function` with the client, then the arguments, then `outputs`.
template <typename Client, typename... Parameters, typename... Outputs>
bool call(TumbleStatus (*function)(Client*, Parameters...), Native& self, const Arguments& arguments,
          Outputs... outputs) {
    Reader reader;
    const auto with = [&]<std::size_t... i>(std::index_sequence<i...>) {
        using Types = std::tuple<Parameters...>;
        return function(self.client, Argument<std::tuple_element_t<i, Types>>(reader, arguments[i]).get()...,
                        outputs...);
    };
    return with(std::make_index_sequence<sizeof...(Parameters) - sizeof...(Outputs)>()) == TUMBLE_OK;
}

/// What the last parameter points to.
template <typename... Parameters>
auto output_of(TumbleStatus (*)(Parameters...))
    -> std::remove_pointer_t<std::tuple_element_t<sizeof...(Parameters) - 1, std::tuple<Parameters...>>>;

template <auto function>
Variant giving_nothing(Native& self, const Arguments& arguments) {
    return call(function, self, arguments) ? to_variant(TUMBLE_OK + 0) : Variant();
}

template <auto function>
Variant giving_one(Native& self, const Arguments& arguments) {
    auto output = blank<decltype(output_of(function))>();
    return call(function, self, arguments, &output) ? to_variant(output) : Variant();
}

template <auto function, typename Item>
bool fill(Native& self, const Arguments& arguments, std::vector<Item>& items) {
    std::uint32_t count = 0;
    if (!call(function, self, arguments, nullptr, 0U, &count)) return false;
    items.assign(count, blank<Item>());
    return call(function, self, arguments, items.data(), count, &count);
}

template <auto function, typename Item>
Variant giving_many(Native& self, const Arguments& arguments) {
    std::vector<Item> items;
    if (!fill<function>(self, arguments, items)) return {};
    StringName append("append");
    Variant array = Variant::empty(GDEXTENSION_VARIANT_TYPE_ARRAY);
    for (const Item& item : items) array.append(append, to_variant(item));
    return array;
}

inline Variant open(Native& self, const Arguments& arguments) {
    Reader reader;
    const Argument<const char*> address(reader, arguments[0]);
    const Argument<const TumbleOptions*> options(reader, arguments[1]);
    tumble_destroy(std::exchange(self.client, nullptr));
    const TumbleStatus status = tumble_connect(address.get(), options.get(), &self.client);
    return status == TUMBLE_OK ? to_variant(status) : Variant();
}

/// What differs from the last call, so that a body at rest costs GDScript nothing. "moved" has the id, flags, position
/// and rotation of each body in turn, and "gone" has ids. An awake vehicle always counts, since its wheels may turn.
inline Variant get_changes(Native& self, const Arguments& arguments) {
    if (!fill<tumble_get_bodies>(self, arguments, self.bodies)) return {};
    StringName append("append");
    Variant moved = Variant::empty(GDEXTENSION_VARIANT_TYPE_ARRAY);
    Variant gone = Variant::empty(GDEXTENSION_VARIANT_TYPE_ARRAY);
    ++self.sweep;
    for (const TumbleBody& body : self.bodies) {
        Native::Seen& seen = self.seen[body.id];
        const auto pose = [](const auto& of) {
            return std::tie(of.position.x, of.position.y, of.position.z, of.rotation.x, of.rotation.y, of.rotation.z,
                            of.rotation.w, of.flags);
        };
        const bool rolling = (body.flags & (TUMBLE_BODY_VEHICLE | TUMBLE_BODY_ASLEEP)) == TUMBLE_BODY_VEHICLE;
        if (rolling || pose(seen) != pose(body)) {
            moved.append(append, to_variant(body.id));
            moved.append(append, to_variant(body.flags));
            moved.append(append, to_variant(body.position));
            moved.append(append, to_variant(body.rotation));
        }
        seen = {body.position, body.rotation, body.flags, self.sweep};
    }
    std::erase_if(self.seen, [&](const auto& entry) {
        if (entry.second.sweep != self.sweep) gone.append(append, to_variant(entry.first));
        return entry.second.sweep != self.sweep;
    });
    Variant changes = Variant::empty(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
    changes.set("moved", moved);
    changes.set("gone", gone);
    return changes;
}

struct Method {
    const char* name;
    Variant (*run)(Native&, const Arguments&);
};

inline constexpr auto methods = std::to_array<Method>({
    {"open", open},
    {"close", giving_nothing<tumble_close>},
    {"last_error", [](Native&, const Arguments&) { return Variant(tumble_last_error()); }},
    {"poll", giving_one<tumble_poll>},
    {"get_notice", giving_one<tumble_get_notice>},
    {"get_session", giving_one<tumble_get_session>},
    {"join", giving_one<tumble_join>},
    {"leave", giving_one<tumble_leave>},
    {"set_view", giving_one<tumble_set_view>},
    {"list_worlds", giving_one<tumble_list_worlds>},
    {"create_match", giving_one<tumble_create_match>},
    {"command", giving_one<tumble_command>},
    {"ray_cast", giving_one<tumble_ray_cast>},
    {"send_message", giving_one<tumble_send_message>},
    {"set_input", giving_nothing<tumble_set_input>},
    {"get_changes", get_changes},
    {"get_body", giving_one<tumble_get_body>},
    {"find_body", giving_one<tumble_find_body>},
    {"get_shape", giving_one<tumble_get_shape>},
    {"get_vehicle", giving_one<tumble_get_vehicle>},
    {"get_wheels", giving_many<tumble_get_wheels, TumbleWheel>},
    {"get_joints", giving_many<tumble_get_joints, TumbleJoint>},
    {"find_memory", giving_one<tumble_find_memory>},
    {"get_water", giving_one<tumble_get_water>},
    {"get_value", giving_one<tumble_get_value>},
    {"get_key", giving_one<tumble_get_key>},
});

}  // namespace tumble::godot

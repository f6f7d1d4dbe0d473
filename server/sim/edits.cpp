#include "server/sim/edits.hpp"

#include "protocol/message/descriptions.hpp"
#include "server/physics/math/functions.hpp"
#include "server/physics/shapes/mass.hpp"
#include "server/physics/shapes/shape.hpp"
#include "server/physics/teleport.hpp"
#include "server/sim/convert.hpp"
#include "server/sim/simulation.hpp"
#include "server/sim/texts.hpp"

namespace tumble::server {
namespace {

static_assert(std::ranges::all_of(reflect::field_names<BodyDef>,
                                  [](std::string_view key) { return key == "name" || reflect::has_field<Set>(key); }),
              "add the new key of BodyDef to Set too, in protocol/schema/command.fbs");

/// Calls `visit(key, given, member)` for each key of a body that a `set` gives. `member` points into BodyDef.
void for_given_keys(const Set& set, const auto& visit) {
    const auto one = [&]<std::size_t Index>() {
        constexpr auto field = std::get<Index>(reflect::description<BodyDef>.fields);
        if constexpr (reflect::has_field<Set>(field.name)) {
            const auto& given =
                set.*std::get<reflect::field_index<Set>(field.name)>(reflect::description<Set>.fields).member;
            if (given) visit(field.name, *given, field.member);
        }
    };
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
        (one.template operator()<Index>(), ...);
    }(std::make_index_sequence<reflect::field_count<BodyDef>>{});
}

/// The lowest point of a solid shape, from its body's origin. Of a capsule that lies flat, it is under its lower end.
physics::Vec3 foot_of(const physics::Shape& shape, physics::Quat rotation, physics::Vec3 up) {
    const physics::Vec3 own_up = unrotate(rotation, up), down = -own_up - physics::Vec3{0, 0.01F, 0};
    std::optional<physics::Vec3> lowest;
    for (const physics::Convex& part : shape.parts) {
        const physics::Vec3 point = shape.center + part.support(down) - own_up * part.radius;
        if (!lowest || dot(point - *lowest, own_up) < 0) lowest = point;
    }
    return rotate(rotation, lowest.value_or(physics::Vec3{}));
}

/// Turns a body that becomes a character upright on its lowest point, as far as the `set` leaves its pose open.
void stand_up(const Set& set, const physics::BodyDef& before, const physics::WorldSettings& settings,
              physics::BodyDef& def) {
    const physics::Vec3 up = normalized(narrow(-settings.gravity));
    if (!set.angular_velocity) def.angular_velocity = {};
    if (!set.rotation)
        def.rotation =
            normalized(physics::rotation_between(rotate(def.rotation, physics::Vec3{0, 1, 0}), up) * def.rotation);
    if (!set.position && def.rotation != before.rotation)
        def.position += widen(foot_of(*before.shape, before.rotation, up) - foot_of(*def.shape, def.rotation, up));
}

/// Needs a `set` that does not redefine the body.
bool changes_appearance(const Set& set, const BodyInfo& body) {
    const Visibility* visibility = visibility_of(body);
    if (set.visual && *set.visual != body.visual) return true;
    if (set.visible_to) return visibility == nullptr || *visibility != *set.visible_to;
    return visibility != nullptr && !set.remove.empty();
}

}  // namespace

bool redefines(const Set& set) {
    constexpr auto lesser = reflect::choices("position", "rotation", "velocity", "angular_velocity", "enabled", "tag",
                                             "data", "visual", "visible_to");
    bool found = std::ranges::any_of(set.remove, [](RemovableKey key) { return key != RemovableKey::VisibleTo; });
    for_given_keys(
        set, [&](std::string_view key, const auto&, auto) { found = found || std::ranges::count(lesser, key) == 0; });
    return found;
}

BodyDef with_keys_of(const Set& set, BodyDef def) {
    const bool was_character = def.character && def.motion == Motion::Kinematic;
    for (const RemovableKey key : set.remove) {
        switch (key) {
            case RemovableKey::Character: def.character.reset(); break;
            case RemovableKey::Vehicle: def.vehicle.reset(); break;
            case RemovableKey::CenterOfMass: def.center_of_mass.reset(); break;
            case RemovableKey::Inertia: def.inertia.reset(); break;
            case RemovableKey::VisibleTo: def.visible_to.reset(); break;
        }
    }
    if (set.mass || set.density) def.mass.reset(), def.density.reset();
    if (set.character) def.motion = Motion::Kinematic;
    if (set.motion == Motion::Static) def.velocity = def.angular_velocity = {};
    for_given_keys(set, [&](std::string_view, const auto& given, auto member) { def.*member = given; });
    const bool goes_limp = was_character && def.character && def.motion == Motion::Dynamic;
    if (goes_limp && !set.mass && !set.density && def.character->mass > 0)
        def.mass = def.character->mass, def.density.reset();
    return def;
}

bool Simulation::implies_given_mass(const BodyInfo& info) const {
    if (info.motion != Motion::Dynamic) return false;
    return info.mass != static_cast<float>(physics::default_density * shapes_.prepare(info.shape).value()->volume);
}

void Simulation::describe(BodyInfo& info, BodyDef def, const Shape& shape) const {
    const physics::BodyId body = to_physics(info.id);
    info.shape = shape, info.motion = from_physics(world_.motion(body)), info.mass = world_.mass(body);
    info.trigger = def.trigger, info.global = def.global;
    info.character = def.character && info.motion == Motion::Kinematic;
    if (def.mass && implies_given_mass(info)) def.mass.reset();
    info.tag = def.tag, info.data = def.data, info.visual = def.visual, info.traits = traits_of(def);
}

BodyDef Simulation::definition(BodyId body) const {
    const BodyInfo& known = info(body);
    BodyDef def = def_of(known, state(body));
    reflect::copy_fields<BodyTraits>(known.traits ? *known.traits : reflect::defaults<BodyTraits>(), def);
    if (!def.mass && !def.density && implies_given_mass(known)) def.mass = known.mass;
    def.tag = known.tag, def.data = known.data;
    return def;
}

Check Simulation::run(const Set& set, PlayerId issuer, CommandResult& /*result*/) {
    const auto body = find_permitted(set.body, issuer, Access::Edit);
    if (!body) return body.error();
    if (set.owner && issuer != PlayerId::Server)
        return Fault{"can be changed only by a world's rules or its scene", "owner"};
    if (Check fault = check_label(set.tag.value_or(""), set.data.value_or(""))) return fault;
    if (Check fault = check_appearance(set.visual.value_or(""), set.visible_to)) return fault;
    const physics::BodyId id = to_physics(*body);
    const physics::DVec3 before = world_.state(id).position;
    const BodyInfo& known = info(*body);
    const bool labelled = (set.tag && *set.tag != known.tag) || (set.data && *set.data != known.data);
    const bool toggled = set.enabled && *set.enabled != (!known.traits || known.traits->enabled);

    if (redefines(set)) {
        if (Check fault = redefine(*body, set)) return fault;
    } else {
        if (Check fault = fault_of(world_.edit_body(id, to_physics(set)))) return fault;
        const bool restyled = changes_appearance(set, known);
        if (restyled) pending_.edited.push_back(*body);
        if (labelled || toggled || restyled)
            describe(roster_.edit(*body), with_keys_of(set, definition(*body)), known.shape);
    }
    if (physics::is_teleport(before, world_.state(id).position)) pending_.teleported.push_back(*body);
    if (labelled) pending_.labelled.push_back(*body);
    if (toggled) pending_.edited.push_back(*body), input_.forget_choice(known.owner);
    if (set.owner && *set.owner != known.owner) hand_over(*body, *set.owner);
    return {};
}

Check Simulation::redefine(BodyId body, const Set& set) {
    const BodyInfo before = info(body);
    const BodyDef def = with_keys_of(set, definition(body));
    const auto shape = shapes_.acquire(def.shape);
    if (!shape) return inside("shape", fault_of(shape));

    const physics::BodyId id = to_physics(body);
    physics::BodyDef wanted = to_physics(def, shape->prepared);
    const bool limp = def.motion != Motion::Kinematic && !set.character;
    if (limp) wanted.character.reset();
    if (wanted.character && !before.character) stand_up(set, world_.definition(id), world_.settings(), wanted);
    Check fault = fault_of(world_.redefine_body(id, wanted));
    shapes_.release(fault ? shape->shape : before.shape);
    if (fault) return fault;

    BodyInfo& after = roster_.edit(body);
    describe(after, def, shape->shape);
    if (after != before) pending_.edited.push_back(body);
    input_.forget_choice(after.owner);
    return {};
}

void Simulation::hand_over(BodyId body, PlayerId owner) {
    input_.forget_choice(info(body).owner), input_.forget_choice(owner);
    roster_.give(body, owner);
    set_payer(body, owner);
    pending_.edited.push_back(body);
    for (const JointId joint : joints_on(body)) {
        if (info(joint).a == body) joints_.give(joint, owner);
    }
}

}  // namespace tumble::server

#include "server/sim/policy.hpp"

#include <cmath>
#include <sstream>

#include "protocol/message/text.hpp"
#include "server/physics/math/functions.hpp"
#include "server/physics/shapes/mass.hpp"
#include "server/sim/convert.hpp"
#include "server/sim/crowding.hpp"
#include "server/sim/edits.hpp"
#include "server/sim/prefabs.hpp"

namespace tumble::server {
namespace {

double magnitude(Vec3 v) { return std::hypot(v.x, v.y, v.z); }
double distance_between(Vec3 a, Vec3 b) { return magnitude({a.x - b.x, a.y - b.y, a.z - b.z}); }

std::string amount_text(double value, std::string_view unit) {
    std::ostringstream text;
    text << value << (unit.empty() ? "" : " ") << unit;
    return text.str();
}

/// The highest restitution that any of a shape's children or triangles has of its own.
double highest_restitution(const Shape& shape) {
    double highest = 0;
    if (const auto* mesh = std::get_if<Mesh>(&shape)) {
        for (const Material& material : mesh->materials) highest = std::max(highest, material.restitution.value_or(0));
    } else if (const auto* compound = std::get_if<Compound>(&shape)) {
        for (const CompoundChild& child : compound->children)
            highest = std::max({highest, child.restitution.value_or(0), highest_restitution(child.shape)});
    }
    return highest;
}

/// Checks one request against a policy, and keeps the first fault.
class PolicyCheck {
public:
    PolicyCheck(Rank rank, const Policy& policy) : rank_(rank), policy_(policy) {}

    Check fault;

    void need(Rank least, std::string_view action) {
        constexpr std::array who{"", "players", "the world's creator and admins", "admins"};
        if (rank_ >= least) return;
        refuse("", std::string("only ") + who[static_cast<std::size_t>(least)] + " may " + std::string(action));
    }

    void cap(std::string_view path, double value, double most, std::string_view unit) {
        if (fault || std::abs(value) <= most) return;
        refuse(path, amount_text(std::abs(value), unit) + " is over the cap of " + amount_text(most, unit));
    }

    void refuse(std::string_view path, std::string problem) {
        if (!fault) fault = Fault{std::move(problem), std::string(path)};
    }

protected:
    Rank rank_;
    const Policy& policy_;
};

class CommandPolicyCheck : public PolicyCheck {
public:
    CommandPolicyCheck(PlayerId issuer, Rank rank, const Policy& policy, const Simulation& sim)
        : PolicyCheck(rank, policy), issuer_(issuer), sim_(sim) {}

    void operator()(const Spawn& spawn) {
        const BodyDef& body = spawn.body;
        need(policy_.spawn, "spawn");
        check_kind(body);
        if (!body.tag.empty() || !body.data.empty() || !body.visual.empty()) need_to_label();
        count(sim_.count_bodies_of(issuer_), "bodies");
        check_keys("body.", body);
        check_size_mass_and_crowd("body.", body, BodyId::None);
    }

    /// A prefab's own keys are the scene's, and so have no caps.
    void operator()(const SpawnPrefab& spawn) {
        need(policy_.spawn, "spawn");
        const Prefab* prefab = sim_.find_prefab(spawn.prefab);
        if (prefab == nullptr) return;
        if (prefab->server_only) need(Rank::Admin, "spawn " + quote(prefab->name));
        count(sim_.count_bodies_of(issuer_) + prefab->bodies.size() - 1, "bodies");
        if (!prefab->joints.empty()) count(sim_.joints_of(issuer_) + prefab->joints.size() - 1, "joints");
        cap("velocity", magnitude(spawn.velocity), policy_.max_speed, "m/s");
        if (fault) return;
        for (const BodyDef& body : placed_bodies(*prefab, spawn)) {
            const auto placement = sim_.measure_placement(body.shape, body.position, body.rotation);
            if (placement) check_crowd("position", *placement);
            if (fault) return;
        }
    }

    void operator()(const Despawn& /*despawn*/) { need(policy_.despawn, "despawn"); }

    void operator()(const Force& force) {
        check_push("force", force.force, force.ticks);
        check_lever("point", force.body, force.point);
    }

    void operator()(const Torque& torque) { check_push("torque", torque.torque, torque.ticks); }

    void operator()(const Impulse& impulse) {
        need(policy_.push, "push");
        cap("impulse", magnitude(impulse.impulse), policy_.max_impulse, "N s");
        check_lever("point", impulse.body, impulse.point);
    }

    void operator()(const Set& set) {
        need(policy_.set, "set a body");
        if (set.tag || set.data || set.visual) need_to_label();
        if (std::ranges::count(set.remove, RemovableKey::VisibleTo) > 0) need_to_hide();
        if (redefines(set)) need(policy_.spawn, "change a body's keys");
        // Only what it gives is capped, since the server may have given the player a body that is over the caps.
        check_keys("", with_keys_of(set, {}));
        const BodyInfo* body = sim_.find(set.body);
        if (fault || body == nullptr || body->owner != issuer_) return;
        const bool changes_kind =
            set.motion || set.character || std::ranges::count(set.remove, RemovableKey::Character) > 0;
        if (changes_kind || set.shape || set.mass || set.density) {
            BodyDef after = with_keys_of(set, sim_.definition(body->id));
            if (after.motion != Motion::Kinematic) after.character.reset();
            if (changes_kind) check_kind(after);
            return check_size_mass_and_crowd("", after, body->id);
        }
        if (const auto placement = placement_after(set, *body, sim_)) check_crowd("position", *placement);
    }

    void operator()(const Move& move) {
        need(policy_.push, "move a character");
        cap("velocity", magnitude(move.velocity), policy_.max_speed, "m/s");
        cap("jump", move.jump, policy_.max_speed, "m/s");
    }

    void operator()(const MoveTo& move) {
        need(policy_.set, "move a body");
        const BodyInfo* body = sim_.find(move.body);
        if (body == nullptr || move.ticks == 0) return;
        const BodyState now = sim_.state(body->id);
        const double per_second = sim_.settings().tick_rate / move.ticks;
        const physics::Quat turn = to_physics(move.rotation.value_or(now.rotation)) * inverse(to_physics(now.rotation));
        cap("position", distance_between(move.position.value_or(now.position), now.position) * per_second,
            policy_.max_speed, "m/s");
        cap("rotation", length(physics::turn_of(turn)) * per_second, policy_.max_spin, "rad/s");
    }

    void operator()(const Explode& explode) {
        need(policy_.explode, "make an explosion");
        cap("radius", explode.radius, policy_.max_size, "m");
        cap("impulse", explode.impulse, policy_.max_impulse, "N s");
    }

    void operator()(const Drive& /*drive*/) { need(policy_.push, "drive"); }
    void operator()(const RemoveField& /*remove*/) { need(policy_.push, "remove a field"); }

    void operator()(const AddField& add) {
        need(policy_.push, "add a field");
        if (const auto* water = std::get_if<Water>(&add.field))
            cap("field.flow", magnitude(water->flow), policy_.max_speed, "m/s");
        const auto* spring = std::get_if<Spring>(&add.field);
        if (spring == nullptr) return;
        check_lever("field.anchor", spring->body, spring->anchor);
        check_spring("field.", *spring);
    }

    void operator()(const AddJoint& add) {
        const JointDef& joint = add.joint;
        need(policy_.joint, "add a joint");
        const BodyInfo* b = joint.b ? sim_.find(*joint.b) : nullptr;
        if (b != nullptr && b->owner == PlayerId::Server) {
            need(policy_.joint_to_server, "join a body to " + quote(b->name) + ", which the server owns");
        }
        count(sim_.joints_of(issuer_), "joints");
        std::visit([&](const auto& type) { check_joint(joint.a, type); }, joint.type);
    }

    void operator()(const RemoveJoint& /*remove*/) { need(policy_.joint, "remove a joint"); }

    void operator()(const SetMotor& motor) {
        need(policy_.joint, "set a motor");
        check_motor("",
                    Motor{motor.speed, motor.max_force, {}, motor.stiffness.value_or(0), motor.damping.value_or(0)});
    }

    void operator()(const SetTag& /*set*/) { need_to_label(); }
    void operator()(const SetData& /*set*/) { need_to_label(); }
    void operator()(const SetValue& /*set*/) { need(policy_.set_value, "set a value"); }
    void operator()(const SetMemory& /*set*/) { need(Rank::Admin, "set a body's memory"); }

    void operator()(const ReadOnlyCommand auto& /*query*/) { need(policy_.query, "query"); }

private:
    void need_to_label() { need(policy_.label, "give a body a tag or data"); }
    void need_to_hide() { need(Rank::Admin, "say who sees a body"); }

    void count(std::size_t owned, const char* things) {
        if (owned < policy_.bodies_per_player) return;
        refuse("", "a player may have at most " + std::to_string(policy_.bodies_per_player) + ' ' + things);
    }

    void check_kind(const BodyDef& body) {
        if (body.character) {
            need(policy_.spawn_character, "spawn a character");
        } else if (!is_dynamic(body)) {
            need(policy_.spawn_fixed, "spawn a body that is not dynamic");
        }
    }

    void check_keys(const std::string& prefix, const BodyDef& body) {
        if (body.visible_to) need_to_hide();
        cap(prefix + "velocity", magnitude(body.velocity), policy_.max_speed, "m/s");
        cap(prefix + "angular_velocity", magnitude(body.angular_velocity), policy_.max_spin, "rad/s");
        cap(prefix + "restitution", body.restitution, policy_.max_restitution, "");
        cap(prefix + "shape", highest_restitution(body.shape), policy_.max_restitution, "as a restitution");
        cap(prefix + "gravity_scale", body.gravity_scale, policy_.max_gravity_scale, "");
        cap(prefix + "center_of_mass", magnitude(body.center_of_mass.value_or(Vec3{})), policy_.max_size, "m");
        cap(prefix + "inertia", magnitude(body.inertia.value_or(Vec3{})),
            policy_.max_mass * policy_.max_size * policy_.max_size, "kg m^2");
        cap(prefix + "surface_velocity", magnitude(body.surface_velocity), policy_.max_speed, "m/s");
        if (body.character) {
            cap(prefix + "character.push_force", body.character->push_force, policy_.max_force, "N");
            cap(prefix + "character.mass", body.character->mass, policy_.max_mass, "kg");
        }
        if (body.vehicle) check_vehicle(prefix + "vehicle.", *body.vehicle);
    }

    void check_vehicle(const std::string& prefix, const Vehicle& vehicle) {
        for (std::size_t i = 0; i < vehicle.wheels.size() && !fault; ++i) {
            const Wheel& wheel = vehicle.wheels[i];
            const std::string path = prefix + "wheels[" + std::to_string(i) + ']';
            cap(path, magnitude(wheel.position) + std::max({wheel.radius, wheel.travel, wheel.width.value_or(0)}),
                policy_.max_size, "m from the body");
            cap(path + ".max_torque", wheel.max_torque, policy_.max_motor_force, "N m");
            check_spring(path + '.', wheel);
        }
        for (const AntiRollBar& bar : vehicle.anti_roll_bars)
            cap(prefix + "anti_roll_bars", bar.stiffness, policy_.max_force, "N/m");
        if (const auto& engine = vehicle.engine) {
            double ratio = std::max(engine->reverse_gear, 1.0);
            for (const double gear : engine->gears) ratio = std::max(ratio, gear);
            cap(prefix + "engine.max_torque", engine->max_torque * ratio * engine->final_drive, policy_.max_motor_force,
                "N m at the wheels");
        }
    }

    /// `self` is the body, if it exists already.
    void check_size_mass_and_crowd(const std::string& prefix, const BodyDef& body, BodyId self) {
        const bool dynamic = is_dynamic(body);
        // A creator lays its world's ground, which may be as large as the engine allows.
        if (fault || (!dynamic && !body.character && rank_ >= Rank::Creator)) return;
        const auto placement = sim_.measure_placement(body.shape, body.position, body.rotation, self);
        if (!placement) return;
        if (!std::holds_alternative<Plane>(body.shape)) cap(prefix + "shape", placement->radius, policy_.max_size, "m");
        const double mass = body.mass.value_or(placement->volume * body.density.value_or(physics::default_density));
        if (dynamic && mass > 0) {
            cap(prefix + "mass", mass, policy_.max_mass, "kg");
            if (mass < policy_.min_mass) {
                refuse(prefix + "mass",
                       amount_text(mass, "kg") + " is under the least of " + amount_text(policy_.min_mass, "kg"));
            }
        }
        check_crowd(prefix + "position", *placement);
    }

    /// n bodies in one place make n^2 contacts.
    void check_crowd(std::string_view path, const Simulation::Placement& placement) {
        if (placement.crowd <= policy_.max_crowd) return;
        refuse(path, "it would overlap " + std::to_string(placement.crowd) + " moving bodies, over the cap of " +
                         std::to_string(policy_.max_crowd));
    }

    void check_push(std::string_view path, Vec3 push, std::uint32_t ticks) {
        need(policy_.push, "push");
        cap(path, magnitude(push), policy_.max_force, path == "force" ? "N" : "N m");
        if (ticks > 1) cap("ticks", ticks / sim_.settings().tick_rate, policy_.max_push_seconds, "s");
    }

    void check_lever(std::string_view path, const BodyRef& body, const std::optional<Vec3>& point) {
        const BodyInfo* found = point ? sim_.find(body) : nullptr;
        if (found == nullptr) return;
        cap(path, distance_between(*point, sim_.state(found->id).position), policy_.max_lever_arm, "m from the body");
    }

    void check_spring(const std::string& prefix, const auto& spring) {
        cap(prefix + "stiffness", spring.stiffness, policy_.max_force, "N/m");
        cap(prefix + "damping", spring.damping, policy_.max_force, "N s/m");
    }

    void check_motor(const std::string& prefix, const auto& motor) {
        if constexpr (requires { motor.speed; }) cap(prefix + "speed", motor.speed, policy_.max_motor_speed, "");
        cap(prefix + "max_force", motor.max_force, policy_.max_motor_force, "");
        check_spring(prefix, motor);
    }

    /// Limits that start beyond where the bodies stand drag them there with no bound on the force.
    void check_travel(const std::optional<Range>& limits, const std::string& prefix = "joint.") {
        if (!limits) return;
        const auto [low, high] = *limits;
        cap(prefix + "limits", std::max({low, -high, 0.0}), policy_.max_lever_arm, "m");
    }

    void check_joint(const BodyRef& a, const DistanceJoint& joint) {
        check_lever("joint.anchor_a", a, joint.anchor_a);
        check_lever("joint.anchor_b", a, joint.anchor_b);
        check_travel(joint.limits);
        if (!joint.spring) return;
        check_spring("joint.spring.", *joint.spring);
        cap("joint.spring.rest_length", joint.spring->rest_length.value_or(0), policy_.max_lever_arm, "m");
    }

    void check_joint(const BodyRef& a, const GenericJoint& joint) {
        check_lever("joint.anchor", a, joint.anchor);
        for (const auto& [name, axis] :
             {std::pair("x.", &JointAxes::x), std::pair("y.", &JointAxes::y), std::pair("z.", &JointAxes::z)}) {
            const JointAxis linear = (joint.linear.*axis).value_or(JointAxis{}),
                            angular = (joint.angular.*axis).value_or(JointAxis{});
            check_travel(linear.limits, std::string("joint.linear.") + name);
            if (linear.motor) check_motor(std::string("joint.linear.") + name + "motor.", *linear.motor);
            if (angular.motor) check_motor(std::string("joint.angular.") + name + "motor.", *angular.motor);
        }
    }

    template <class Type>
    void check_joint(const BodyRef& a, const Type& joint) {
        check_lever("joint.anchor", a, joint.anchor);
        if constexpr (std::is_same_v<Type, SliderJoint>) check_travel(joint.limits);
        if constexpr (requires { joint.motor; }) {
            if (joint.motor) check_motor("joint.motor.", *joint.motor);
        }
    }

    PlayerId issuer_;
    const Simulation& sim_;
};

}  // namespace

Check check_command(const Command& command, PlayerId issuer, Rank rank, const Policy& policy, const Simulation& sim) {
    if (rank == Rank::Admin) return {};
    CommandPolicyCheck check(issuer, rank, policy, sim);
    std::visit(check, command);
    return std::move(check.fault);
}

Check check_message(Rank rank, const Policy& policy) {
    PolicyCheck check(rank, policy);
    check.need(policy.message, "send a message");
    return std::move(check.fault);
}

Check check_input(Rank rank, const Policy& policy) {
    PolicyCheck check(rank, policy);
    check.need(policy.input, "give input");
    return std::move(check.fault);
}

Check check_creation(const WorldSettings& settings, Rank rank, const Policy& policy) {
    if (rank == Rank::Admin) return {};
    PolicyCheck check(rank, policy);
    check.need(policy.create == Rank::Creator ? Rank::Admin : policy.create, "create this world");
    check.cap("settings.tick_rate", settings.tick_rate, policy.max_tick_rate, "a second");
    return std::move(check.fault);
}

}  // namespace tumble::server

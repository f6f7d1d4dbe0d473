#include "server/sim/policy.hpp"

#include <cmath>
#include <sstream>

#include "protocol/message/text.hpp"
#include "server/physics/shapes/mass.hpp"
#include "server/sim/convert.hpp"
#include "server/sim/crowding.hpp"

namespace tumble::server {
namespace {

double magnitude(Vec3 v) { return std::hypot(v.x, v.y, v.z); }
double gap_between(Vec3 a, Vec3 b) { return magnitude({a.x - b.x, a.y - b.y, a.z - b.z}); }

std::string amount_text(double value, std::string_view unit) {
    std::ostringstream text;
    text << value << (unit.empty() ? "" : " ") << unit;
    return text.str();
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
        const bool dynamic = is_dynamic(body);
        need(policy_.spawn, "spawn");
        if (body.character) {
            need(policy_.spawn_character, "spawn a character");
            cap("body.character.push_force", body.character->push_force, policy_.max_force, "N");
            cap("body.character.mass", body.character->mass, policy_.max_mass, "kg");
        } else if (!dynamic) {
            need(policy_.spawn_fixed, "spawn a body that is not dynamic");
        }
        if (!body.tag.empty() || !body.data.empty()) need_to_label();
        count(sim_.bodies_of(issuer_), "bodies");
        cap("body.velocity", magnitude(body.velocity), policy_.max_speed, "m/s");
        cap("body.angular_velocity", magnitude(body.angular_velocity), policy_.max_spin, "rad/s");
        cap("body.restitution", body.restitution, policy_.max_restitution, "");
        cap("body.gravity_scale", body.gravity_scale, policy_.max_gravity_scale, "");
        // A creator lays its world's ground, which may be as large as the engine allows.
        if (!fault && (dynamic || body.character || rank_ < Rank::Creator)) check_bulk(body, dynamic);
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
        cap("velocity", magnitude(set.velocity.value_or(Vec3{})), policy_.max_speed, "m/s");
        cap("angular_velocity", magnitude(set.angular_velocity.value_or(Vec3{})), policy_.max_spin, "rad/s");
        const BodyInfo* body = sim_.find(set.body);
        if (fault || body == nullptr || body->owner != issuer_) return;
        if (const auto placement = placement_after(set, *body, sim_)) check_crowd("position", *placement);
    }

    void operator()(const Move& move) {
        need(policy_.push, "move a character");
        cap("velocity", magnitude(move.velocity), policy_.max_speed, "m/s");
        cap("jump", move.jump, policy_.max_speed, "m/s");
    }

    void operator()(const AddField& add) {
        need(policy_.push, "add a field");
        const auto* spring = std::get_if<Spring>(&add.field);
        if (spring == nullptr) return;
        check_lever("field.anchor", spring->body, spring->anchor);
        check_spring("field", *spring);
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
        check_motor("", {motor.speed, motor.max_force});
    }

    void operator()(const SetTag& /*set*/) { need_to_label(); }
    void operator()(const SetData& /*set*/) { need_to_label(); }
    void operator()(const SetValue& /*set*/) { need(policy_.set_value, "set a value"); }

    void operator()(const Query auto& /*query*/) { need(policy_.query, "query"); }

private:
    void need_to_label() { need(policy_.label, "give a body a tag or data"); }

    void count(std::size_t owned, const char* things) {
        if (owned < policy_.bodies_per_player) return;
        refuse("", "a player may have at most " + std::to_string(policy_.bodies_per_player) + ' ' + things);
    }

    void check_bulk(const BodyDef& body, bool dynamic) {
        const auto placement = sim_.measure_placement(body.shape, body.position, body.rotation);
        if (!placement) return;
        if (!std::holds_alternative<Plane>(body.shape)) cap("body.shape", placement->radius, policy_.max_size, "m");
        const double mass = body.mass.value_or(placement->volume * body.density.value_or(physics::default_density));
        if (dynamic && mass > 0) {
            cap("body.mass", mass, policy_.max_mass, "kg");
            if (mass < policy_.min_mass) {
                refuse("body.mass",
                       amount_text(mass, "kg") + " is under the least of " + amount_text(policy_.min_mass, "kg"));
            }
        }
        check_crowd("body.position", *placement);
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
        cap(path, gap_between(*point, sim_.state(found->id).position), policy_.max_lever_arm, "m from the body");
    }

    void check_spring(const std::string& path, const auto& spring) {
        cap(path + ".stiffness", spring.stiffness, policy_.max_force, "N/m");
        cap(path + ".damping", spring.damping, policy_.max_force, "N s/m");
    }

    void check_motor(const std::string& prefix, const Motor& motor) {
        cap(prefix + "speed", motor.speed, policy_.max_motor_speed, "");
        cap(prefix + "max_force", motor.max_force, policy_.max_motor_force, "");
    }

    /// Limits that start beyond where the bodies stand drag them there with no bound on the force.
    void check_travel(const std::optional<Range>& limits) {
        if (!limits) return;
        const auto [low, high] = *limits;
        cap("joint.limits", std::max({low, -high, 0.0}), policy_.max_lever_arm, "m");
    }

    void check_joint(const BodyRef& a, const DistanceJoint& joint) {
        check_lever("joint.anchor_a", a, joint.anchor_a);
        check_lever("joint.anchor_b", a, joint.anchor_b);
        check_travel(joint.limits);
        if (!joint.spring) return;
        check_spring("joint.spring", *joint.spring);
        cap("joint.spring.rest_length", joint.spring->rest_length.value_or(0), policy_.max_lever_arm, "m");
    }

    template <class Type>
    void check_joint(const BodyRef& a, const Type& joint) {
        check_lever("joint.anchor", a, joint.anchor);
        if constexpr (std::is_same_v<Type, SliderJoint>) check_travel(joint.limits);
        if constexpr (std::is_same_v<Type, SliderJoint> || std::is_same_v<Type, HingeJoint>) {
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

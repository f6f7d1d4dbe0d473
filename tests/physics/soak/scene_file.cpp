#include "tests/physics/soak/scene_file.hpp"

#include <array>
#include <charconv>
#include <iomanip>
#include <sstream>

#include <nlohmann/json.hpp>

#include "tests/physics/soak/trace.hpp"

namespace tumble::physics::soak {
namespace {

using Json = nlohmann::ordered_json;

/// The shortest decimal that gives the float back when it is read as a double and narrowed.
Json json_of(float value) {
    std::array<char, 32> text{};
    const char* end = std::to_chars(text.data(), text.data() + text.size(), value).ptr;
    double shortest = 0;
    std::from_chars(text.data(), end, shortest);
    return static_cast<float>(shortest) == value ? shortest : value;
}

Json json_of(Vec3 v) { return {json_of(v.x), json_of(v.y), json_of(v.z)}; }
Json json_of(DVec3 v) { return {v.x, v.y, v.z}; }
Json json_of(Quat q) { return {json_of(q.x), json_of(q.y), json_of(q.z), json_of(q.w)}; }
Json json_of(Range range) { return {json_of(range.low), json_of(range.high)}; }
Json json_of(std::array<bool, 3> axes) { return axes; }
Json json_of(const Motor& motor);
Json json_of(const BallMotor& motor);
Json json_of(const JointAxis& axis);
Json json_of(const Material& material);
Json json_of(const Wheel& wheel);
Json json_of(const JointSpring& spring) {
    return {{"stiffness", json_of(spring.stiffness)}, {"damping", json_of(spring.damping)}};
}
Json json_of(const CompoundChild& child);

template <class T>
Json json_of(const std::vector<T>& items) {
    Json list = Json::array();
    for (const T& item : items) list.push_back(json_of(item));
    return list;
}

template <class T>
Json json_of(const std::optional<T>& value) {
    return value ? json_of(*value) : Json();
}

/// Null for the default, which the file leaves out.
template <class T>
Json unless_default(const T& value) {
    return value == T{} ? Json() : json_of(value);
}

Json without_nulls(const Json& object) {
    Json kept = Json::object();
    for (const auto& item : object.items())
        if (!item.value().is_null()) kept[item.key()] = item.value();
    return kept;
}

Json json_of(const Motor& m) {
    return without_nulls({{"speed", json_of(m.speed)},
                          {"max_force", json_of(m.max_force)},
                          {"target", json_of(m.target)},
                          {"stiffness", unless_default(m.stiffness)},
                          {"damping", unless_default(m.damping)}});
}

Json json_of(const BallMotor& m) {
    return {{"target", json_of(m.target)},
            {"stiffness", json_of(m.stiffness)},
            {"damping", json_of(m.damping)},
            {"max_force", json_of(m.max_force)}};
}

Json json_of(const JointAxis& axis) {
    return without_nulls({{"limits", json_of(axis.limits)}, {"motor", json_of(axis.motor)}});
}

Json axes_json(const std::array<std::optional<JointAxis>, 3>& axes) {
    return without_nulls({{"x", json_of(axes[0])}, {"y", json_of(axes[1])}, {"z", json_of(axes[2])}});
}

Json json_of(const Material& m) {
    return without_nulls({{"friction", json_of(m.friction)}, {"restitution", json_of(m.restitution)}});
}

Json json_of(const Wheel& w) {
    return {{"position", json_of(w.position)},     {"radius", json_of(w.radius)},
            {"travel", json_of(w.travel)},         {"stiffness", json_of(w.stiffness)},
            {"damping", json_of(w.damping)},       {"friction", json_of(w.friction)},
            {"max_torque", json_of(w.max_torque)}, {"max_brake", json_of(w.max_brake)},
            {"max_steer", json_of(w.max_steer)}};
}

Json vehicle_json(const Vehicle& vehicle) {
    Json json{{"forward", json_of(vehicle.forward)}, {"wheels", json_of(vehicle.wheels)}};
    if (const auto& engine = vehicle.engine)
        json["engine"] = {{"max_torque", json_of(engine->max_torque)}, {"gears", json_of(engine->gears)}};
    return json;
}

Json character_json(const Character& c) {
    return without_nulls({{"mass", json_of(c.mass)},
                          {"acceleration", json_of(c.acceleration)},
                          {"braking", json_of(c.braking)},
                          {"air_control", json_of(c.air_control)},
                          {"grip", c.grip},
                          {"pushable", c.pushable},
                          {"contact_events", c.contact_events}});
}

/// Writes each kind of shape and joint.
struct TypeWriter {
    Json operator()(const Plane& s) const {
        return {{"type", "plane"}, {"normal", json_of(s.normal)}, {"d", json_of(s.d)}};
    }
    Json operator()(const Sphere& s) const { return {{"type", "sphere"}, {"radius", json_of(s.radius)}}; }
    Json operator()(const Aabb& s) const { return {{"type", "aabb"}, {"half_extents", json_of(s.half_extents)}}; }
    Json operator()(const Box& s) const { return {{"type", "box"}, {"half_extents", json_of(s.half_extents)}}; }
    Json operator()(const Capsule& s) const {
        return {
            {"type", "capsule"}, {"start", json_of(s.start)}, {"end", json_of(s.end)}, {"radius", json_of(s.radius)}};
    }
    Json operator()(const Cylinder& s) const {
        return {{"type", "cylinder"}, {"radius", json_of(s.radius)}, {"half_height", json_of(s.half_height)}};
    }
    Json operator()(const Hull& s) const { return {{"type", "hull"}, {"points", json_of(s.points)}}; }
    Json operator()(const Compound& s) const { return {{"type", "compound"}, {"children", json_of(s.children)}}; }
    Json operator()(const Mesh& s) const {
        return {{"type", "mesh"},
                {"vertices", json_of(s.vertices)},
                {"triangles", s.triangles},
                {"materials", json_of(s.materials)},
                {"triangle_materials", s.triangle_materials}};
    }
    Json operator()(const HeightField& s) const {
        return {{"type", "height_field"}, {"heights", json_of(s.heights)}, {"cell_size", json_of(s.cell_size)}};
    }

    Json operator()(const FixedJoint& j) const { return {{"type", "fixed"}, {"anchor", json_of(j.anchor)}}; }
    Json operator()(const BallJoint& j) const {
        return {{"type", "ball"},          {"anchor", json_of(j.anchor)}, {"axis", json_of(j.axis)},
                {"cone", json_of(j.cone)}, {"twist", json_of(j.twist)},   {"motor", json_of(j.motor)}};
    }
    Json operator()(const GenericJoint& j) const {
        return {{"type", "generic"},
                {"anchor", json_of(j.anchor)},
                {"rotation", json_of(j.rotation)},
                {"linear", axes_json(j.linear)},
                {"angular", axes_json(j.angular)}};
    }
    Json operator()(const HingeJoint& j) const { return axial("hinge", j); }
    Json operator()(const SliderJoint& j) const { return axial("slider", j); }
    Json operator()(const DistanceJoint& j) const {
        return {{"type", "distance"},
                {"anchor_a", json_of(j.anchor_a)},
                {"anchor_b", json_of(j.anchor_b)},
                {"limits", json_of(j.limits)},
                {"spring", json_of(j.spring)}};
    }

    template <class Axial>
    static Json axial(const char* type, const Axial& j) {
        return {{"type", type},
                {"anchor", json_of(j.anchor)},
                {"axis", json_of(j.axis)},
                {"limits", json_of(j.limits)},
                {"motor", json_of(j.motor)}};
    }
};

Json json_of(const CompoundChild& child) {
    return without_nulls({{"shape", std::visit(TypeWriter{}, child.shape)},
                          {"position", unless_default(child.position)},
                          {"rotation", unless_default(child.rotation)},
                          {"friction", json_of(child.friction)}});
}

std::string name_of(std::size_t body) { return std::string("b").append(std::to_string(body)); }

constexpr std::array motions{"dynamic", "static", "kinematic"};

/// Writes each kind of action, without its tick and its body.
struct ActionWriter {
    Json operator()(const Walk& a) const {
        return {{"type", "move"}, {"velocity", json_of(a.velocity)}, {"jump", json_of(a.jump)}};
    }
    Json operator()(const DriveControls& a) const {
        return {{"type", "drive"},
                {"throttle", json_of(a.throttle)},
                {"steer", json_of(a.steer)},
                {"brake", json_of(a.brake)},
                {"handbrake", json_of(a.handbrake)}};
    }
    Json operator()(const Shove& a) const { return {{"type", "impulse"}, {"impulse", json_of(a.impulse)}}; }
    Json operator()(const Explosion& a) const {
        return {{"type", "explode"},
                {"position", json_of(a.position)},
                {"radius", a.radius},
                {"impulse", a.impulse},
                {"cover", a.cover}};
    }
    Json operator()(const Travel& a) const {
        return {{"type", "move_to"},
                {"position", json_of(a.pose.position)},
                {"rotation", json_of(a.pose.rotation)},
                {"ticks", a.ticks}};
    }
    Json operator()(const Edit& a) const {
        return without_nulls({{"type", "set"},
                              {"shape", a.geometry ? std::visit(TypeWriter{}, a.geometry->def) : Json()},
                              {"motion", a.motion ? Json(motions[static_cast<std::size_t>(*a.motion)]) : Json()},
                              {"mass", json_of(a.mass)},
                              {"enabled", a.enabled ? Json(*a.enabled) : Json()}});
    }
};

Json body_json(const Body& body, std::size_t index) {
    const BodyDef& def = body.def;
    return without_nulls({{"name", name_of(index)},
                          {"motion", motions[static_cast<std::size_t>(*def.motion)]},
                          {"position", json_of(def.position)},
                          {"rotation", unless_default(def.rotation)},
                          {"velocity", body.delayed ? Json() : unless_default(def.velocity)},
                          {"angular_velocity", body.delayed ? Json() : unless_default(def.angular_velocity)},
                          {"mass", json_of(def.mass)},
                          {"friction", json_of(def.friction)},
                          {"restitution", unless_default(def.restitution)},
                          {"linear_damping", unless_default(def.linear_damping)},
                          {"angular_damping", unless_default(def.angular_damping)},
                          {"lock_position", unless_default(def.lock_position)},
                          {"lock_rotation", unless_default(def.lock_rotation)},
                          {"center_of_mass", json_of(def.center_of_mass)},
                          {"inertia", json_of(def.inertia)},
                          {"rolling_resistance", unless_default(def.rolling_resistance)},
                          {"surface_velocity", unless_default(def.surface_velocity)},
                          {"one_way", unless_default(def.one_way)},
                          {"group", def.group != 0 ? Json(def.group) : Json()},
                          {"character", def.character ? character_json(*def.character) : Json()},
                          {"vehicle", def.vehicle ? vehicle_json(*def.vehicle) : Json()},
                          {"shape", std::visit(TypeWriter{}, body.geometry.def)}});
}

Json joint_json(const Joint& joint) {
    Json json = without_nulls(std::visit(TypeWriter{}, joint.type));
    json["a"] = name_of(joint.a);
    if (joint.b) json["b"] = name_of(*joint.b);
    return json;
}

/// Writes one item a line.
void write_list(std::ostream& out, std::string_view key, const std::vector<Json>& items) {
    if (items.empty()) return;
    out << ",\n  \"" << key << "\": [";
    for (std::size_t i = 0; i < items.size(); ++i) out << (i == 0 ? "\n    " : ",\n    ") << items[i].dump();
    out << "\n  ]";
}

}  // namespace

std::string scene_file(const Scene& scene, std::string_view title) {
    std::vector<Json> bodies, joints, commands;
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
        const Body& body = scene.bodies[i];
        bodies.push_back(body_json(body, i));
        for (const Action& action : body.actions) {
            if (action.tick >= scene.last_tick) continue;
            Json& command = commands.emplace_back(std::visit(ActionWriter{}, action.what));
            command["tick"] = action.tick;
            if (!std::holds_alternative<Explosion>(action.what)) command["body"] = name_of(i);
        }
        if (!body.delayed) continue;
        commands.push_back({{"tick", scene.launch_tick},
                            {"type", "set"},
                            {"body", name_of(i)},
                            {"velocity", json_of(body.def.velocity)},
                            {"angular_velocity", json_of(body.def.angular_velocity)}});
    }
    joints.reserve(scene.joints.size());
    for (const Joint& joint : scene.joints) joints.push_back(joint_json(joint));
    const WorldSettings& settings = scene.settings;
    const Json world{{"tick_rate", settings.tick_rate},
                     {"gravity", json_of(settings.gravity)},
                     {"dimensions", settings.dimensions},
                     {"sleep", settings.sleep},
                     {"bounce_threshold", json_of(settings.bounce_threshold)}};

    const Trace trace = simulate(scene);
    std::ostringstream out;
    out << "// " << title << "\n// tumble simulate FILE --ticks "
        << trace.tick_of(trace.frames.size()) - (trace.blew_up ? 0 : 1) << " ends with the hash " << std::hex
        << std::setw(16) << std::setfill('0') << trace.hash << "\n{\n  \"world\": " << world.dump();
    write_list(out, "bodies", bodies);
    write_list(out, "joints", joints);
    if (const auto& water = scene.water) {
        const Json field{{"type", "water"},
                         {"min", json_of(water->min)},
                         {"max", json_of(water->max)},
                         {"density", water->density},
                         {"flow", json_of(water->flow)}};
        write_list(out, "fields", std::vector<Json>(1, field));
    }
    write_list(out, "commands", commands);
    out << "\n}\n";
    return out.str();
}

}  // namespace tumble::physics::soak

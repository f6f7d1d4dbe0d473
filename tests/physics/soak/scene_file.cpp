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
Json json_of(Motor motor) { return {{"speed", json_of(motor.speed)}, {"max_force", json_of(motor.max_force)}}; }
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
        return {{"type", "mesh"}, {"vertices", json_of(s.vertices)}, {"triangles", s.triangles}};
    }
    Json operator()(const HeightField& s) const {
        return {{"type", "height_field"}, {"heights", json_of(s.heights)}, {"cell_size", json_of(s.cell_size)}};
    }

    Json operator()(const FixedJoint& j) const { return {{"type", "fixed"}, {"anchor", json_of(j.anchor)}}; }
    Json operator()(const BallJoint& j) const {
        return {{"type", "ball"},
                {"anchor", json_of(j.anchor)},
                {"axis", json_of(j.axis)},
                {"cone", json_of(j.cone)},
                {"twist", json_of(j.twist)}};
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
                          {"rotation", unless_default(child.rotation)}});
}

std::string name_of(std::size_t body) { return std::string("b").append(std::to_string(body)); }

Json body_json(const Body& body, std::size_t index) {
    constexpr std::array motions{"dynamic", "static", "kinematic"};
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
    write_list(out, "commands", commands);
    out << "\n}\n";
    return out.str();
}

}  // namespace tumble::physics::soak

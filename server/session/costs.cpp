#include "server/session/costs.hpp"

#include "protocol/message/fault.hpp"
#include "server/sim/edits.hpp"
#include "server/sim/scale.hpp"

namespace tumble::server {
namespace {

/// What a shape is made of, its children included.
struct ShapeSize {
    std::size_t hull_points = 0;
    std::size_t children = 0;
    std::size_t depth = 0;  ///< How deeply compounds are nested.
    std::size_t vertices = 0;
    std::size_t triangles = 0;

    void add(const Shape& shape, std::size_t level = 0, bool stretched = false) {
        stretched = stretched || is_stretched(shape);
        if (stretched && is_round(shape)) hull_points += stretched_hull_points;
        if (const auto* hull = std::get_if<Hull>(&shape)) {
            hull_points += hull->points.size();
        } else if (const auto* compound = std::get_if<Compound>(&shape)) {
            children += compound->children.size();
            depth = std::max(depth, level + 1);
            for (const CompoundChild& child : compound->children) add(child.shape, level + 1, stretched);
        } else if (const auto* mesh = std::get_if<Mesh>(&shape)) {
            vertices += mesh->vertices.size();
            triangles += mesh->triangles.size();
        } else if (const auto* field = std::get_if<HeightField>(&shape)) {
            for (const std::vector<float>& row : field->heights) triangles += 2 * row.size();
        }
    }
};

Result<double> cost_with_shape(double base, const Shape& shape, const char* path, const Limits& limits) {
    ShapeSize found;
    found.add(shape);
    for (const auto& [count, most, things] : {
             std::tuple{found.hull_points, limits.hull_points, " hull points"},
             std::tuple{found.children, limits.compound_children, " compound children"},
             std::tuple{found.depth, limits.compound_depth, " levels of compounds"},
             std::tuple{found.triangles, limits.mesh_triangles, " triangles"},
         }) {
        if (count <= most) continue;
        return fail(path + (": has " + std::to_string(count)) + things + ", over the limit of " + std::to_string(most));
    }
    return base + static_cast<double>(found.children + found.hull_points) +
           static_cast<double>(found.vertices + found.triangles) / 16;
}

/// A lasting push is work at every tick.
double cost_of_push(std::uint32_t ticks) { return 1 + std::min(ticks / 30, 1000U); }

/// A text may be sent on to every client.
double cost_of_text(const std::string& word, const std::string& data) {
    return static_cast<double>(word.size() + data.size()) / 16;
}

double cost_of_wheels(const std::optional<Vehicle>& vehicle) {
    return vehicle ? 2 * static_cast<double>(vehicle->wheels.size()) : 0;
}

Result<double> cost_of_edit(const Set& set, const Limits& limits) {
    // A new description may be sent on to every client, as a spawn is.
    const double base = (redefines(set) ? 4 : 1) + cost_of_wheels(set.vehicle) +
                        cost_of_text(set.tag.value_or("") + set.visual.value_or(""), set.data.value_or(""));
    return set.shape ? cost_with_shape(base, *set.shape, "shape", limits) : base;
}

Result<double> cost_of_command(const Command& command, const Limits& limits) {
    if (const auto* spawn = std::get_if<Spawn>(&command)) {
        const BodyDef& body = spawn->body;
        return cost_with_shape(4 + cost_of_wheels(body.vehicle) + cost_of_text(body.tag + body.visual, body.data),
                               body.shape, "body.shape", limits);
    }
    if (const auto* set = std::get_if<Set>(&command)) return cost_of_edit(*set, limits);
    if (std::holds_alternative<SpawnPrefab>(command)) return 20;
    if (std::holds_alternative<Explode>(command) || std::holds_alternative<RemoveField>(command)) return 20;
    if (const auto* cast = std::get_if<ShapeCast>(&command)) return cost_with_shape(2, cast->shape, "shape", limits);
    if (const auto* overlap = std::get_if<Overlap>(&command))
        return cost_with_shape(2, overlap->shape, "shape", limits);
    if (const auto* force = std::get_if<Force>(&command)) return cost_of_push(force->ticks);
    if (const auto* torque = std::get_if<Torque>(&command)) return cost_of_push(torque->ticks);
    if (const auto* set = std::get_if<SetTag>(&command)) return 2 + cost_of_text(set->tag, {});
    if (const auto* set = std::get_if<SetData>(&command)) return 2 + cost_of_text({}, set->data);
    if (const auto* set = std::get_if<SetValue>(&command)) return 2 + cost_of_text(set->key, set->value);
    return std::holds_alternative<AddJoint>(command) ? 4 : 1;
}

}  // namespace

Result<double> cost_of(const Payload& request, const Limits& limits) {
    if (const auto* run = std::get_if<RunCommand>(&request)) return cost_of_command(run->action, limits);
    if (const auto* custom = std::get_if<Custom>(&request)) return 2 + cost_of_text(custom->topic, custom->data);
    if (std::holds_alternative<Ping>(request) || std::holds_alternative<LeaveWorld>(request)) return 0;
    if (std::holds_alternative<Pong>(request) || std::holds_alternative<Inputs>(request)) return 0;
    if (std::holds_alternative<CreateWorld>(request) || std::holds_alternative<JoinWorld>(request)) return 100;
    return std::holds_alternative<View>(request) ? 4 : 20;
}

}  // namespace tumble::server

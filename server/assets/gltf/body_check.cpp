#include "server/assets/gltf/body_check.hpp"

#include "server/assets/gltf/affine.hpp"
#include "server/assets/gltf/hull.hpp"
#include "server/assets/gltf/refusal.hpp"
#include "server/sim/convert.hpp"
#include "server/sim/simulation.hpp"

namespace tumble::server::gltf {
namespace {

Shape cheap_substitute(const Shape& shape) {
    if (const auto* mesh = std::get_if<Mesh>(&shape)) {
        Mesh triangle{{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}}, {{0, 1, 2}}};
        if (mesh->materials.size() > 0) triangle.materials = mesh->materials, triangle.triangle_materials = {0U};
        return triangle;
    }
    if (const auto* hull = std::get_if<Hull>(&shape)) {
        DVec3 half{min_thickness, min_thickness, min_thickness};
        for (const Point& point : hull->points) half = max(half, abs(widened(point)));
        return Box{to_vector(half)};
    }
    const auto* compound = std::get_if<Compound>(&shape);
    if (!compound) return shape;
    std::vector<CompoundChild> children = compound->children.items();
    for (CompoundChild& child : children) child.shape = cheap_substitute(child.shape);
    return Compound{std::move(children)};
}

}  // namespace

BodyCheck::BodyCheck() = default;
BodyCheck::~BodyCheck() = default;

void BodyCheck::require_valid(BodyDef def, bool imported) {
    // A simulation that is never stepped remembers every spawn.
    constexpr std::size_t bodies_per_simulation = 4096;
    if (checked_++ % bodies_per_simulation == 0) scratch_ = Simulation::create(Scene{}).value();
    def.name.clear();
    def.position = {};
    if (imported) def.shape = cheap_substitute(def.shape);
    const CommandResult result = scratch_->apply(Spawn{std::move(def)}, PlayerId::Server);
    constexpr std::string_view outer_key = "body.";
    if (!result.error.empty()) refuse(result.error.substr(result.error.starts_with(outer_key) ? outer_key.size() : 0));
    scratch_->apply(Despawn{result.body}, PlayerId::Server);
}

}  // namespace tumble::server::gltf

#include "server/assets/level.hpp"

#include <cmath>

#include "protocol/json/write.hpp"
#include "protocol/message/reflect.hpp"
#include "protocol/message/text.hpp"
#include "server/assets/gltf/body_check.hpp"
#include "server/assets/gltf/body_parts.hpp"
#include "server/assets/gltf/level_plan.hpp"
#include "server/assets/gltf/names.hpp"
#include "server/assets/gltf/shape_maker.hpp"
#include "server/sim/convert.hpp"
#include "server/sim/roster.hpp"
#include "server/sim/texts.hpp"

namespace tumble::server {
namespace gltf {
namespace {

constexpr std::size_t max_prefix_bytes = 48;
/// Leaves room for the "/PART" that a prefab's bodies add.
constexpr std::size_t max_instance_name_bytes = max_name_bytes * 3 / 4;

bool ends_in_one_of(const std::filesystem::path& file, std::span<const std::string_view> endings) {
    return std::ranges::count(endings, lower_case(file.extension().string())) > 0;
}

Affine placement_of(const Import& import) {
    if (!is_unit(import.rotation)) refuse("rotation: must be a unit quaternion [x, y, z, w]");
    if (const bool in_range = import.scale >= 1e-6 && import.scale <= 1e6; !in_range)
        refuse("scale: must be from 0.000001 to 1000000");
    const DVec3 position = within("position", [&] { return checked_position(to_dvec3(import.position)); });
    return Affine::from_parts(position, import.rotation, DVec3{1, 1, 1} * import.scale);
}

/// A level must not be able to offer clients the rules or a key that lie beside it, so only files with the endings of
/// buffers and images are served.
std::vector<Level::Part> parts_of(const File& file, bool served, std::vector<std::string>& notes) {
    static constexpr auto buffer_endings = reflect::choices(".bin", ".glbin", ".glbuf");
    static constexpr auto image_endings =
        reflect::choices(".png", ".jpg", ".jpeg", ".webp", ".avif", ".ktx", ".ktx2", ".basis", ".dds", ".exr", ".hdr");
    std::vector<Level::Part> parts;
    for (const std::filesystem::path& path : file.files_of(file.buffers)) {
        if (served && !ends_in_one_of(path, buffer_endings))
            refuse("the buffer " + quote(path.string()) + " must end in .bin to be served");
        parts.push_back({path.generic_string(), file.folder() / path});
    }
    if (!served) return parts;
    std::size_t unserved = 0;
    for (const std::filesystem::path& path : file.files_of(List(file.root["images"]))) {
        if (ends_in_one_of(path, image_endings)) {
            parts.push_back({path.generic_string(), file.folder() / path});
        } else if (unserved++ == 0) {
            notes.push_back("an image is not served unless its name ends as an image's does: " + quote(path.string()));
        }
    }
    return parts;
}

/// Reads the triangles and makes the bodies. Returns the node of each.
std::vector<const Node*> make_bodies(std::vector<BodyPlan> plans, const Visuals& visuals, Notes& notes,
                                     std::vector<BodyDef>& out) {
    ShapeMaker shapes(notes);
    for (const BodyPlan& plan : plans) within(plan.node->label(), [&] { shapes.reserve(plan); });
    BodyCheck check;
    std::vector<const Node*> nodes;
    out.reserve(plans.size());
    for (BodyPlan& plan : plans) {
        within(plan.node->label(), [&] {
            std::optional<Shape> shape = shapes.make(plan);
            if (!shape) return;
            BodyDef& def = out.emplace_back(std::move(plan.def));
            def.shape = std::move(*shape);
            def.position = to_vector(checked_position(plan.frame.origin));
            def.rotation = rotation_of(plan.frame);
            if (def.visual.empty()) def.visual = visuals.of(*plan.node, plan.instance);
            check.require_valid(def, !plan.has_shape);
            nodes.push_back(plan.node);
        });
    }
    return nodes;
}

/// The part of a visual before its node. A body's pose says nothing of the level's scale, so this does.
std::string visual_file(const Import& import, const std::string& served_as) {
    if (served_as.empty() || import.scale == 1) return served_as;
    std::string file = served_as + "?scale=";
    json::write(file, import.scale);
    return file;
}

std::vector<std::uint8_t> node_bits(const std::vector<NameRequest>& named) {
    std::vector<std::uint8_t> bits;
    for (const NameRequest& one : named) {
        const std::size_t index = one.node->index;
        bits.resize(std::max(bits.size(), index / 8 + 1));
        bits[index / 8] |= static_cast<std::uint8_t>(1U << index % 8);
    }
    return bits;
}

Level import_level(const Import& import, const std::filesystem::path& folder, const std::string& served_as,
                   std::size_t max_bodies) {
    if (!ends_in_one_of(import.file, reflect::choices(".glb", ".gltf"))) refuse("must end in .glb or .gltf");
    if (const Check fault = inside("prefix", check_word(import.prefix, max_prefix_bytes))) refuse(fault->message());
    if (import.prefix.starts_with('#')) refuse("prefix: must not start with \"#\", which marks an id");
    const Affine placement = placement_of(import);

    File file(folder / import.file, Use::Level);
    Level level;
    level.parts = parts_of(file, !served_as.empty(), level.notes);
    const NodeTree tree(file, placement);
    Geometries geometries(file, tree);
    Notes notes;
    LevelPlan plan = plan_level(file, tree, geometries, notes, max_bodies);
    plan.bodies = arrange_parts(std::move(plan.bodies), geometries, notes);
    Budget(max_bodies, "bodies").spend(plan.bodies.size() + plan.instances.size());
    const std::vector<const Node*> nodes =
        make_bodies(std::move(plan.bodies), Visuals(tree, visual_file(import, served_as)), notes, level.bodies);

    // Instances become bodies, so the two share their names. Markers are named apart.
    std::vector<NameRequest> body_names, marker_names;
    body_names.reserve(nodes.size() + plan.instances.size());
    for (std::size_t i = 0; i < nodes.size(); ++i)
        body_names.push_back({nodes[i], &level.bodies[i].name, max_name_bytes});
    for (auto& [node, instance] : plan.instances) body_names.push_back({node, &instance.name, max_instance_name_bytes});
    marker_names.reserve(plan.markers.size());
    for (auto& [node, marker] : plan.markers) marker_names.push_back({node, &marker.name, max_name_bytes});
    level.body_nodes = node_bits(body_names);
    assign_names(body_names, import.prefix, notes);
    assign_names(marker_names, import.prefix, notes);
    for (auto& [node, instance] : plan.instances) level.instances.push_back(std::move(instance));
    for (auto& [node, marker] : plan.markers) level.markers.push_back(std::move(marker));

    for (std::string& line : notes.lines()) level.notes.push_back(std::move(line));
    if (tree.scene().empty()) level.notes.emplace_back("its scene has no nodes");
    return level;
}

}  // namespace
}  // namespace gltf

Result<Level> read_level(const Import& import, const std::filesystem::path& folder, const std::string& served_as,
                         std::size_t max_bodies) {
    return gltf::result_of([&] { return gltf::import_level(import, folder, served_as, max_bodies); });
}

}  // namespace tumble::server

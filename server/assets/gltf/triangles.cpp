// Follows section 3.7 (meshes, morph targets and skins) of the glTF 2.0 specification.

#include "server/assets/gltf/triangles.hpp"

#include <cmath>
#include <numeric>

#include "server/assets/gltf/draco.hpp"

namespace tumble::server::gltf {
namespace {

constexpr std::size_t list_mode = 4, strip_mode = 5, fan_mode = 6;

std::size_t mode_of(const Item& primitive) { return primitive["mode"].whole_or(list_mode); }

bool has_triangles(const Item& primitive) {
    if (mode_of(primitive) > fan_mode) primitive["mode"].refuse("must be from 0 to 6");
    return mode_of(primitive) >= list_mode && primitive["attributes"]["POSITION"];
}

std::size_t declared_vertices(const File& file, const Item& primitive) {
    return file.accessors.at(primitive["attributes"]["POSITION"])["count"].whole();
}

/// Empty if the primitive is not compressed, or also has its vertices uncompressed.
Item draco_of(const File& file, const Item& primitive) {
    const bool has_plain = file.accessors.at(primitive["attributes"]["POSITION"])["bufferView"].is_index();
    return has_plain ? Item() : primitive.extension("KHR_draco_mesh_compression");
}

std::size_t declared_triangles(const File& file, const Item& primitive) {
    const Item indices = primitive["indices"];
    // A Draco stream always has indices, and a closed surface has about two triangles for each vertex.
    if (!indices.is_index() && draco_of(file, primitive)) return 4 * declared_vertices(file, primitive);
    const std::size_t corners =
        indices.is_index() ? file.accessors.at(indices)["count"].whole() : declared_vertices(file, primitive);
    return mode_of(primitive) == list_mode ? corners / 3 : std::max<std::size_t>(corners, 2) - 2;
}

DVec3 vector_at(const Accessor& accessor, std::size_t index) {
    const Accessor::Element element = accessor[index];
    return {element[0], element[1], element[2]};
}

class PrimitiveReader {
public:
    PrimitiveReader(File& file, Item primitive) : file_(file), primitive_(std::move(primitive)) {
        if (const Item compression = draco_of(file, primitive_)) {
            draco_ = decompress_draco(file, compression, declared_triangles(file, primitive_),
                                      declared_vertices(file, primitive_));
        }
        positions_ = attribute("POSITION", 3);
    }

    void append_to(std::vector<Point>& vertices, std::vector<Triangle>& triangles, const Deformation& deformation) {
        std::vector<std::uint32_t> corners = read_corners();
        // Many primitives may share one long list of vertices, so each takes only those that it uses.
        used_ = corners;
        std::ranges::sort(used_);
        used_.erase(std::unique(used_.begin(), used_.end()), used_.end());
        if (!used_.empty() && used_.back() >= positions_.count) refuse_index(used_.back());
        const bool uses_all = used_.size() == positions_.count;
        for (std::uint32_t& corner : corners) {
            if (!uses_all) corner = static_cast<std::uint32_t>(std::ranges::lower_bound(used_, corner) - used_.begin());
            corner += static_cast<std::uint32_t>(vertices.size());
        }

        const std::size_t mode = draco_ ? list_mode : mode_of(primitive_);
        for (std::size_t i = 0; i + 2 < corners.size(); i += mode == list_mode ? 3 : 1) {
            Triangle triangle{corners[mode == fan_mode ? 0 : i], corners[i + 1], corners[i + 2]};
            if (mode == strip_mode && i % 2 == 1) std::swap(triangle[1], triangle[2]);
            triangles.push_back(triangle);
        }

        std::vector<DVec3> points(used_.size());
        add_weighted(positions_, 1, points);
        morph(deformation.morph_weights, points);
        if (!deformation.joints.empty()) skin(deformation, points);
        for (const DVec3 point : points) {
            if (const bool finite = length(point) < 1e30; !finite) primitive_.refuse("has a vertex that is not finite");
            vertices.push_back(to_point(point));
        }
    }

private:
    [[noreturn]] void refuse_index(std::int64_t index) const {
        primitive_.refuse("the index " + std::to_string(index) + " is out of range");
    }

    Accessor attribute(const std::string& name, std::size_t components) {
        const Item reference = primitive_["attributes"][name];
        if (!draco_ || !draco_->attributes.contains(name)) return read_accessor(file_, reference, components);
        const DracoPrimitive::Attribute& decoded = draco_->attributes.at(name);
        Accessor out = decoded.layout;
        if (out.components != components) reference.refuse("has the wrong type in the compressed data");
        out.bytes = decoded.bytes;
        out.normalized = file_.accessors.at(reference)["normalized"].is_true();
        return out;
    }

    std::vector<std::uint32_t> read_corners() {
        file_.elements.spend(3 * declared_triangles(file_, primitive_));
        if (draco_) return std::move(draco_->corners);
        const Item reference = primitive_["indices"];
        if (!reference.is_index()) {
            std::vector<std::uint32_t> corners(positions_.count);
            std::iota(corners.begin(), corners.end(), 0);
            return corners;
        }
        Accessor indices = read_accessor(file_, reference, 1);
        if (indices.type == ComponentType::Float) reference.refuse("must refer to whole numbers");
        indices.normalized = false;
        std::vector<std::uint32_t> corners(indices.count);
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const auto index = static_cast<std::int64_t>(indices[i][0]);
            if (index < 0) refuse_index(index);
            corners[i] = static_cast<std::uint32_t>(index);
        }
        return corners;
    }

    /// Checks and pays for reading one element for each used vertex.
    void prepare_to_read(const Accessor& accessor) {
        if (!used_.empty() && accessor.count <= used_.back()) primitive_.refuse("has attributes of different lengths");
        file_.elements.spend(used_.size());
    }

    void add_weighted(const Accessor& vectors, double weight, std::vector<DVec3>& points) {
        prepare_to_read(vectors);
        for (std::size_t i = 0; i < points.size(); ++i) points[i] += vector_at(vectors, used_[i]) * weight;
    }

    void morph(const std::vector<double>& weights, std::vector<DVec3>& points) {
        if (weights.empty()) return;
        const List targets(primitive_["targets"]);
        for (std::size_t i = 0; i < std::min(weights.size(), targets.size()); ++i) {
            const Item offsets = targets[i]["POSITION"];
            if (weights[i] != 0 && offsets) add_weighted(read_accessor(file_, offsets, 3), weights[i], points);
        }
    }

    void skin(const Deformation& deformation, std::vector<DVec3>& points) {
        std::vector<DVec3> sums(points.size());
        std::vector<double> totals(points.size());
        for (int set = 0; primitive_["attributes"]["JOINTS_" + std::to_string(set)]; ++set) {
            const Accessor joints = attribute("JOINTS_" + std::to_string(set), 4);
            const Accessor weights = attribute("WEIGHTS_" + std::to_string(set), 4);
            prepare_to_read(joints);
            prepare_to_read(weights);
            for (std::size_t i = 0; i < points.size(); ++i) {
                const Accessor::Element joint = joints[used_[i]], weight = weights[used_[i]];
                for (std::size_t k = 0; k < 4; ++k) {
                    if (weight[k] == 0) continue;
                    const bool exists = joint[k] >= 0 && joint[k] < static_cast<double>(deformation.joints.size());
                    if (!exists) primitive_.refuse("has a vertex whose joint is not in the skin");
                    sums[i] += deformation.joints[static_cast<std::size_t>(joint[k])].point(points[i]) * weight[k];
                    totals[i] += weight[k];
                }
            }
        }
        for (std::size_t i = 0; i < points.size(); ++i)
            points[i] = totals[i] > 0 ? sums[i] / totals[i] : deformation.unweighted.point(points[i]);
    }

    File& file_;
    Item primitive_;
    std::optional<DracoPrimitive> draco_;
    Accessor positions_;
    std::vector<std::uint32_t> used_;  ///< The indices of the vertices in use, in increasing order.
};

}  // namespace

std::size_t count_triangles(const File& file, const Item& mesh) {
    std::size_t count = 0;
    for (const Item& primitive : mesh["primitives"].items()) {
        if (has_triangles(primitive)) count += declared_triangles(file, primitive);
    }
    return count;
}

Mesh read_triangles(File& file, const Item& mesh, const Deformation& deformation) {
    std::vector<Point> vertices;
    std::vector<Triangle> triangles;
    for (const Item& primitive : mesh["primitives"].items()) {
        if (has_triangles(primitive)) PrimitiveReader(file, primitive).append_to(vertices, triangles, deformation);
    }
    return {std::move(vertices), std::move(triangles)};
}

}  // namespace tumble::server::gltf

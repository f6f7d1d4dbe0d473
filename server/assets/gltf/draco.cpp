#include "server/assets/gltf/draco.hpp"

#include <cstring>

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include "protocol/message/text.hpp"

namespace tumble::server::gltf {
namespace {

struct DracoCounts {
    std::uint32_t triangles = 0;
    std::uint32_t vertices = 0;
};

/// The decoder allocates by these counts without a limit. glTF uses version 2.2 of Draco's bitstream.
std::optional<DracoCounts> announced_counts(draco::DecoderBuffer stream) {
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&stream, &header).ok()) return {};
    if (header.version_major != 2 || header.version_minor != 2) return {};
    draco::GeometryMetadata metadata;
    if ((header.flags & METADATA_FLAG_MASK) != 0 &&
        !draco::MetadataDecoder().DecodeGeometryMetadata(&stream, &metadata))
        return {};
    DracoCounts counts;
    const bool sequential = header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING;
    std::uint8_t traversal = 0;
    if (!sequential && !stream.Decode(&traversal)) return {};
    if (!draco::DecodeVarint(sequential ? &counts.triangles : &counts.vertices, &stream)) return {};
    if (!draco::DecodeVarint(sequential ? &counts.vertices : &counts.triangles, &stream)) return {};
    return counts;
}

std::optional<ComponentType> component_type_of(draco::DataType type) {
    switch (type) {
        case draco::DT_INT8: return ComponentType::Int8;
        case draco::DT_UINT8: return ComponentType::Uint8;
        case draco::DT_INT16: return ComponentType::Int16;
        case draco::DT_UINT16: return ComponentType::Uint16;
        case draco::DT_INT32: return ComponentType::Int32;
        case draco::DT_UINT32: return ComponentType::Uint32;
        case draco::DT_FLOAT32: return ComponentType::Float;
        default: return {};
    }
}

DracoPrimitive::Attribute copy_attribute(const draco::Mesh& mesh, const Item& id, Budget& memory) {
    const draco::PointAttribute* from = mesh.GetAttributeByUniqueId(static_cast<std::uint32_t>(id.whole()));
    const auto type = from ? component_type_of(from->data_type()) : std::nullopt;
    if (!type || from->num_components() < 1) id.refuse("is not an attribute of the compressed data");
    const auto components = static_cast<std::size_t>(from->num_components());
    const std::size_t size = components * size_of(*type);
    memory.spend(mesh.num_points() * size);
    DracoPrimitive::Attribute out{{.count = mesh.num_points(), .components = components, .type = *type, .stride = size},
                                  std::string(mesh.num_points() * size, '\0')};
    for (std::uint32_t point = 0; point < mesh.num_points(); ++point) {
        const bool is_mapped = from->is_mapping_identity() || point < from->indices_map_size();
        if (!is_mapped || from->mapped_index(draco::PointIndex(point)).value() >= from->size())
            id.refuse("its compressed data is damaged");
        std::memcpy(&out.bytes[point * size], from->GetAddressOfMappedIndex(draco::PointIndex(point)), size);
    }
    return out;
}

}  // namespace

DracoPrimitive decompress_draco(File& file, const Item& compression, std::size_t most_triangles,
                                std::size_t most_vertices) {
    const std::string_view bytes = file.view(compression["bufferView"]).bytes;
    draco::DecoderBuffer stream;
    stream.Init(bytes.data(), bytes.size());
    const std::optional<DracoCounts> counts = announced_counts(stream);
    if (!counts) compression.refuse("must hold a Draco stream of version 2.2");
    if (counts->triangles > most_triangles || counts->vertices > std::max(most_vertices, 3 * most_triangles))
        compression.refuse("holds more triangles or vertices than its accessors say");
    file.elements.spend(counts->vertices);

    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&stream);
    if (!decoded.ok()) compression.refuse("its compressed data is damaged: " + escape(decoded.status().error_msg()));
    const draco::Mesh& mesh = *decoded.value();

    DracoPrimitive out;
    out.corners.reserve(std::size_t{3} * mesh.num_faces());
    for (std::uint32_t face = 0; face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh.face(draco::FaceIndex(face))) out.corners.push_back(corner.value());
    }
    const auto copy = [&](const std::string& name) {
        const Item id = compression["attributes"][name];
        if (id) out.attributes[name] = copy_attribute(mesh, id, file.memory);
        return static_cast<bool>(id);
    };
    if (!copy("POSITION")) compression["attributes"]["POSITION"].refuse("is required");
    for (int set = 0; copy("JOINTS_" + std::to_string(set)); ++set) copy("WEIGHTS_" + std::to_string(set));
    return out;
}

}  // namespace tumble::server::gltf

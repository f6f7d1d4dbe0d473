#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "server/assets/gltf/meshopt.hpp"
#include "tests/assets/level_fixture.hpp"

namespace tumble::server {
namespace {

class GltfCompression : public LevelFixture {
protected:
    /// Replaces a view by a compressed one, whose own buffer has no data.
    void compress_view(int view, const std::string& extension, const std::vector<unsigned char>& stream, Json layout) {
        layout.update(gltf["bufferViews"][add_view(stream)]);
        gltf["buffers"][1] = {{"byteLength", 1000}};
        gltf["bufferViews"][view]["buffer"] = 1;
        gltf["bufferViews"][view]["extensions"] = {{extension, layout}};
        gltf["extensionsRequired"] = Json::array({extension});
    }

    void compress_with_draco(int method) {
        const Mesh cube = cube_mesh();
        draco::TriangleSoupMeshBuilder builder;
        builder.Start(12);
        const int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
        for (std::uint32_t face = 0; face < 12; ++face) {
            const auto corner = [&](int i) { return cube.vertices[cube.triangles[face][i]].data(); };
            builder.SetAttributeValuesForFace(position, draco::FaceIndex(face), corner(0), corner(1), corner(2));
        }
        draco::Encoder encoder;
        encoder.SetEncodingMethod(method);
        encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 14);
        draco::EncoderBuffer stream;
        ASSERT_TRUE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &stream).ok());
        const int view = add_view(*stream.buffer());
        primitive()["extensions"]["KHR_draco_mesh_compression"] = {{"bufferView", view},
                                                                   {"attributes", {{"POSITION", 0}}}};
        for (Json& accessor : gltf["accessors"]) accessor.erase("bufferView");
    }
};

TEST_F(GltfCompression, MeshoptIsDecoded) {
    const Mesh cube = cube_mesh();
    std::vector<Point> filtered(8);
    meshopt_encodeFilterExp(filtered.data(), 8, sizeof(Point), 15, cube.vertices[0].data());
    std::vector<unsigned char> vertices(1000), triangles(1000), sequence(1000);
    vertices.resize(meshopt_encodeVertexBuffer(vertices.data(), 1000, filtered.data(), 8, sizeof(Point)));
    triangles.resize(meshopt_encodeIndexBuffer(triangles.data(), 1000, cube.triangles[0].data(), 36));
    sequence.resize(meshopt_encodeIndexSequence(sequence.data(), 1000, cube.triangles[0].data(), 36));

    for (const std::string extension : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
        compress_view(0, extension, vertices,
                      {{"mode", "ATTRIBUTES"}, {"filter", "EXPONENTIAL"}, {"count", 8}, {"byteStride", 12}});
        compress_view(1, extension, sequence, {{"mode", "INDICES"}, {"count", 36}, {"byteStride", 4}});
        EXPECT_EQ(as_mesh(), cube);
        compress_view(1, extension, triangles, {{"mode", "TRIANGLES"}, {"count", 36}, {"byteStride", 4}});
        EXPECT_NEAR(volume_of(as_mesh()), 8, 1e-6);
    }
    Json& layout = gltf["bufferViews"][0]["extensions"]["KHR_meshopt_compression"];
    layout["count"] = 800;
    EXPECT_THAT(refusal(R"({"mesh": 0})"), HasSubstr("damaged"));
    layout["count"] = 4'000'000'000;
    EXPECT_THAT(refusal(R"({"mesh": 0})"), HasSubstr("bytes of buffers and decompressed data"));
    layout["byteStride"] = 3;
    EXPECT_THAT(refusal(R"({"mesh": 0})"), HasSubstr("do not suit"));
}

/// Each stream is put together by the rules of the specification's appendix A.
TEST(MeshoptVersion1, EveryControlAndChannelModeIsDecoded) {
    using Words = std::vector<std::uint32_t>;
    const auto decode = [](std::vector<unsigned char> bytes, unsigned char channel_mode, std::size_t count) {
        bytes.insert(bytes.begin(), 0xA1);
        bytes.resize(bytes.size() + 19);
        bytes.insert(bytes.end(), {0xFF, 0, 0, 0, channel_mode});  // The element before the first is 255.
        std::string out(4 * count, '\0');
        if (!gltf::decode_meshopt_attributes_v1(std::string(bytes.begin(), bytes.end()), 4, out)) return Words{};
        Words words(count);
        std::memcpy(words.data(), out.data(), out.size());
        return words;
    };
    // The lowest byte has the literal deltas +1 and -2, and the other three have none.
    const std::vector<unsigned char> literal{0b10'10'10'11, 2, 3};
    EXPECT_EQ(decode(literal, 0, 2), (Words{0, 254}));
    EXPECT_EQ(decode(literal, 1, 2), (Words{256, 254}));
    EXPECT_EQ(decode(literal, 0x42, 2), (Words{0x2000'00FF, 0x1000'00FF}));
    // The specification's own example of 4-bit deltas: -1, -4, -3, 26, -91 and so on.
    EXPECT_EQ(decode({0b10'10'10'00, 3, 0x17, 0x5F, 0xF0, 0xBC, 0x77, 0xA9, 0x21, 0x00, 0x34, 0xB5}, 0, 5),
              (Words{254, 250, 247, 17, 182}));
    // 1-bit deltas, of which the second is a sentinel for -5.
    EXPECT_EQ(decode({0b10'10'10'01, 0, 0b10, 0, 9}, 0, 3), (Words{255, 250, 250}));
    EXPECT_THAT(decode(literal, 0, 3), IsEmpty());
    EXPECT_THAT(decode(literal, 3, 2), IsEmpty());
}

TEST_F(GltfCompression, DracoIsDecoded) {
    for (const int method : {draco::MESH_SEQUENTIAL_ENCODING, draco::MESH_EDGEBREAKER_ENCODING}) {
        compress_with_draco(method);
        gltf["accessors"][1]["count"] = 36;
        EXPECT_NEAR(volume_of(as_mesh()), 8, 1e-2);
        gltf["accessors"][1]["count"] = 33;
        EXPECT_THAT(refusal(R"({"mesh": 0})"), HasSubstr("more triangles or vertices than its accessors say"));
    }
    gltf["accessors"][1]["count"] = 36;
    gltf["bufferViews"].back()["byteLength"] = 30;
    EXPECT_THAT(refusal(R"({"mesh": 0})"), HasSubstr("damaged"));
}

}  // namespace
}  // namespace tumble::server

#include "server/assets/gltf/meshopt.hpp"

#include <meshoptimizer.h>

#include "protocol/message/text.hpp"

namespace tumble::server::gltf {
namespace {

/// The library asserts what this checks.
bool is_valid_meshopt_layout(std::string_view mode, std::string_view filter, std::size_t count, std::size_t stride) {
    if (mode == "TRIANGLES" && count % 3 != 0) return false;
    if (mode == "TRIANGLES" || mode == "INDICES") return filter == "NONE" && (stride == 2 || stride == 4);
    if (mode != "ATTRIBUTES" || stride == 0 || stride > 256 || stride % 4 != 0) return false;
    if (filter == "OCTAHEDRAL") return stride <= 8;
    if (filter == "QUATERNION") return stride == 8;
    return filter == "NONE" || filter == "EXPONENTIAL";
}

bool decode_meshopt_stream(std::string_view mode, std::string_view stream, std::size_t stride, std::string& out) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(std::to_address(stream.begin()));
    const std::size_t count = out.size() / stride;
    if (mode == "TRIANGLES") return meshopt_decodeIndexBuffer(out.data(), count, stride, bytes, stream.size()) == 0;
    if (mode == "INDICES") return meshopt_decodeIndexSequence(out.data(), count, stride, bytes, stream.size()) == 0;
    if (stream.starts_with('\xA1')) return decode_meshopt_attributes_v1(stream, stride, out);
    return meshopt_decodeVertexBuffer(out.data(), count, stride, bytes, stream.size()) == 0;
}

}  // namespace

std::string decompress_meshopt(const Item& compression, std::string_view stream, Budget& memory) {
    const std::string_view mode = compression["mode"].text();
    const std::string_view filter = compression["filter"] ? compression["filter"].text() : "NONE";
    const std::size_t count = compression["count"].whole(), stride = compression["byteStride"].whole();
    if (!is_valid_meshopt_layout(mode, filter, count, stride)) {
        compression.refuse("the mode " + quote(mode) + " and the filter " + quote(filter) + " do not suit " +
                           std::to_string(count) + " elements of " + std::to_string(stride) + " bytes");
    }
    memory.spend(count * stride);
    // At its best, the format takes 2 bits for one byte of each of 256 elements.
    constexpr std::size_t best_ratio = 1024;
    if (count * stride / best_ratio > stream.size()) compression.refuse("is too short for its count");

    std::string out(count * stride, '\0');
    if (!decode_meshopt_stream(mode, stream, stride, out)) compression.refuse("its compressed data is damaged");
    if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(out.data(), count, stride);
    if (filter == "QUATERNION") meshopt_decodeFilterQuat(out.data(), count, stride);
    if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(out.data(), count, stride);
    return out;
}

}  // namespace tumble::server::gltf

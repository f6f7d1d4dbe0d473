#pragma once

#include <string>
#include <string_view>

#include "server/assets/gltf/item.hpp"
#include "server/assets/gltf/limits.hpp"

namespace tumble::server::gltf {

/// The bytes of a buffer view, from its EXT_meshopt_compression or KHR_meshopt_compression object.
std::string decompress_meshopt(const Item& compression, std::string_view stream, Budget& memory);

/// Decodes version 1 of the attribute stream, which Debian 12's meshoptimizer is too old for. `out` has the size of the
/// result, and `stride` is a multiple of 4 up to 256. Returns false if the stream is damaged.
bool decode_meshopt_attributes_v1(std::string_view stream, std::size_t stride, std::string& out);

}  // namespace tumble::server::gltf

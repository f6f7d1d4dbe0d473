// Follows section 3.6 (binary data storage) of the glTF 2.0 specification, and KHR_mesh_quantization.

#include "server/assets/gltf/accessor.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

namespace tumble::server::gltf {
namespace {

template <class T>
void convert_components(const char* bytes, const Accessor& accessor, Accessor::Element& out) {
    for (std::size_t i = 0; i < accessor.components; ++i) {
        T value{};
        std::memcpy(&value, bytes + i * sizeof value, sizeof value);
        out[i] = static_cast<double>(value);
        if (std::is_integral_v<T> && accessor.normalized)
            out[i] = std::max(out[i] / std::numeric_limits<T>::max(), -1.0);
    }
}

ComponentType component_type_of(const Item& item) {
    constexpr std::size_t first_code = 5120, last_code = 5126;
    const Item type = item["componentType"];
    if (type.whole() < first_code || type.whole() > last_code) type.refuse("must be from 5120 to 5126");
    return static_cast<ComponentType>(type.whole() - first_code);
}

std::string_view type_name(std::size_t components) {
    switch (components) {
        case 1: return "SCALAR";
        case 3: return "VEC3";
        case 4: return "VEC4";
        default: return "MAT4";
    }
}

/// Points `out` at the bytes that an object's `bufferView` and `byteOffset` select.
void find_elements(File& file, const Item& item, Accessor& out) {
    const File::View view = file.view(item["bufferView"]);
    const std::size_t size = out.components * size_of(out.type), offset = item["byteOffset"].whole_or(0);
    out.stride = std::max(view.stride, size);
    if (out.count == 0) return;
    if (offset + (out.count - 1) * out.stride + size > view.bytes.size())
        item.refuse("reaches past the end of its data");
    out.bytes = view.bytes.substr(offset);
}

void read_sparse(File& file, const Item& sparse, Accessor& out) {
    Accessor indices{.count = sparse["count"].whole(), .type = component_type_of(sparse["indices"])};
    Accessor values{.count = indices.count, .components = out.components, .type = out.type};
    find_elements(file, sparse["indices"], indices);
    find_elements(file, sparse["values"], values);
    if (values.stride != values.components * size_of(values.type)) sparse["values"].refuse("must be tightly packed");
    file.elements.spend(indices.count);
    out.sparse_bytes = values.bytes;
    double last = -1;
    for (std::size_t i = 0; i < indices.count; ++i) {
        const double index = indices[i][0];
        if (const bool valid = index >= last + 1 && index < static_cast<double>(out.count); !valid)
            sparse["indices"].refuse("must increase, and stay below the accessor's count");
        out.sparse_indices.push_back(static_cast<std::uint32_t>(index));
        last = index;
    }
}

}  // namespace

std::size_t size_of(ComponentType type) {
    constexpr std::array<std::size_t, 7> sizes{1, 1, 2, 2, 4, 4, 4};
    return sizes[static_cast<std::size_t>(type)];
}

Accessor::Element Accessor::operator[](std::size_t index) const {
    Element out{};
    const auto sparse = std::ranges::lower_bound(sparse_indices, index);
    const bool is_replaced = sparse != sparse_indices.end() && *sparse == index;
    if (!is_replaced && bytes.empty()) return out;
    const auto rank = static_cast<std::size_t>(sparse - sparse_indices.begin());
    const char* at = is_replaced ? &sparse_bytes[rank * components * size_of(type)] : &bytes[index * stride];
    switch (type) {
        case ComponentType::Int8: convert_components<std::int8_t>(at, *this, out); break;
        case ComponentType::Uint8: convert_components<std::uint8_t>(at, *this, out); break;
        case ComponentType::Int16: convert_components<std::int16_t>(at, *this, out); break;
        case ComponentType::Uint16: convert_components<std::uint16_t>(at, *this, out); break;
        case ComponentType::Int32: convert_components<std::int32_t>(at, *this, out); break;
        case ComponentType::Uint32: convert_components<std::uint32_t>(at, *this, out); break;
        case ComponentType::Float: convert_components<float>(at, *this, out); break;
    }
    return out;
}

Accessor read_accessor(File& file, const Item& reference, std::size_t components) {
    const Item item = file.accessors.at(reference);
    if (item["type"].text() != type_name(components))
        item["type"].refuse("must be " + std::string(type_name(components)) + " for " + reference.path());
    Accessor out{.count = item["count"].whole(),
                 .components = components,
                 .type = component_type_of(item),
                 .normalized = item["normalized"].is_true()};
    if (item["bufferView"].is_index()) find_elements(file, item, out);
    if (const Item sparse = item["sparse"]) read_sparse(file, sparse, out);
    return out;
}

}  // namespace tumble::server::gltf

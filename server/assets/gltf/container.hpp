#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/json/document.hpp"

namespace tumble::server::gltf {

/// The JSON of a .gltf or a .glb, and the binary chunk of a .glb.
class Container {
public:
    explicit Container(const std::filesystem::path& file);
    Container(const Container&) = delete;
    Container& operator=(const Container&) = delete;

    [[nodiscard]] const json::Value& root() const { return document_->root(); }
    [[nodiscard]] std::optional<std::string_view> binary_chunk() const { return binary_chunk_; }

    /// A data URI as it was written, given the string that stands for it in the JSON.
    [[nodiscard]] std::string_view data_uri(std::string_view uri) const;

private:
    std::string_view split_chunks();
    std::string without_long_data(std::string_view text);

    std::string bytes_;
    std::optional<std::string_view> binary_chunk_;
    std::vector<std::string_view> long_data_;
    std::optional<json::Document> document_;
};

}  // namespace tumble::server::gltf
